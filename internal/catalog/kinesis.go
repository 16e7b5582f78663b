package catalog

var kinesisTypes = service{}
