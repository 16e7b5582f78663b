package catalog

var openSearchTypes = service{}
