package catalog

var organizationsTypes = service{}
