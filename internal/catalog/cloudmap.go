package catalog

var cloudMapTypes = service{}
