package catalog

var ecrTypes = service{}
