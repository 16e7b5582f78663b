package catalog

var eksTypes = service{}
