package catalog

var networkACLTypes = service{}
