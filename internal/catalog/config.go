package catalog

var configTypes = service{}
