package catalog

var cognitoTypes = service{}
