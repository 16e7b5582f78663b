package catalog

var cloudTrailTypes = service{}
