package catalog

var guardDutyTypes = service{}
