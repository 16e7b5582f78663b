package catalog

var stepFunctionsTypes = service{}
