package cloud

import "strings"

// services name those of the types whose first word does not. The first prefix that fits decides.
var services = []struct{ name, prefixes string }{
	{"security_groups", "security_group vpc_security_group"},
	{"transit_gateway", "ec2_transit_gateway"},
	{"route53", "route53"},
	{"vpc", "vpc vpn subnet route internet_gateway egress_only nat_gateway eip network_acl flow_log customer_gateway main_route ec2_managed_prefix"},
	{"ec2", "instance ebs volume launch key_pair ami network_interface placement spot"},
	{"rds", "db"},
	{"elb", "lb alb"},
	{"apigateway", "api_gateway"},
	{"eventbridge", "cloudwatch_event scheduler"},
	{"logs", "cloudwatch_log"},
	{"service_discovery", "service_discovery"},
}

// ServiceOf returns the part of AWS that people file a resource type under.
func ServiceOf(resourceType string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(resourceType, "aws_"), "default_") + "_"
	for _, service := range services {
		for prefix := range strings.FieldsSeq(service.prefixes) {
			if strings.HasPrefix(name, prefix+"_") {
				return service.name
			}
		}
	}
	first, _, _ := strings.Cut(name, "_")
	return first
}
