package catalog

var resolverTypes = service{}
