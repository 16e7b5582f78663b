package catalog

var ramTypes = service{}
