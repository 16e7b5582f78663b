package catalog

var apiGatewayTypes = service{}
