package catalog

var cloudFrontTypes = service{}
