package catalog

var applicationAutoScalingTypes = service{}
