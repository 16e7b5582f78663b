package cloud

import "testing"

func TestServiceOf(t *testing.T) {
	for kind, want := range map[string]string{
		"aws_route_table": "vpc", "aws_route53_zone": "route53", "aws_default_subnet": "vpc",
		"aws_vpc_security_group_ingress_rule": "security_groups",
		"aws_network_interface":               "ec2", "aws_db_instance": "rds", "aws_cloudwatch_log_group": "logs", "aws_sqs_queue": "sqs",
	} {
		if got := ServiceOf(kind); got != want {
			t.Errorf("%s is filed under %q, want %q", kind, got, want)
		}
	}
}
