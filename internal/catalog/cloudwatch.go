package catalog

var cloudWatchTypes = service{}
