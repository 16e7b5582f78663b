package catalog

var acmTypes = service{}
