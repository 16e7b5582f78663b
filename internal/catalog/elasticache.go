package catalog

var elastiCacheTypes = service{}
