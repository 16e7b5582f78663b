package catalog

var schedulerTypes = service{}
