package catalog

var athenaTypes = service{}
