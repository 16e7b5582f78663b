package catalog

var sesTypes = service{}
