package catalog

var identityCenterTypes = service{}
