package catalog

var transitGatewayTypes = service{}
