package catalog

var glueTypes = service{}
