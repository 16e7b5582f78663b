package catalog

var apiGatewayV2Types = service{}
