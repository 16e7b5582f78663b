package catalog

var codeBuildTypes = service{}
