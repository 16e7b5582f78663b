package catalog

var eventBridgeTypes = service{}
