package catalog

var wafTypes = service{}
