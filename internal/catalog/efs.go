package catalog

var efsTypes = service{}
