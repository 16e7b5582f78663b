package catalog

var backupTypes = service{}
