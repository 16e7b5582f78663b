package index

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/cloud"
)

// kind is a type whose key and import ID can be spelled from an ARN.
type kind struct {
	name, service string
	// pattern matches the ARN's resource part. Its group is the key; with none, the whole ARN is.
	pattern *regexp.Regexp
}

var kinds = sync.OnceValue(func() (all []kind) {
	for _, row := range [][3]string{
		{"aws_acm_certificate", "acm", `certificate/.+`},
		{"aws_api_gateway_rest_api", "apigateway", `/restapis/([^/]+)`},
		{"aws_apigatewayv2_api", "apigateway", `/apis/([^/]+)`},
		{"aws_autoscaling_group", "autoscaling", `autoScalingGroup:[^:]+:autoScalingGroupName/(.+)`},
		{"aws_cloudfront_distribution", "cloudfront", `distribution/(.+)`},
		{"aws_cloudwatch_log_group", "logs", `log-group:([^:]+)(?::\*)?`},
		{"aws_cognito_user_pool", "cognito-idp", `userpool/([^/]+)`},
		{"aws_db_instance", "rds", `db:(.+)`},
		{"aws_db_subnet_group", "rds", `subgrp:(.+)`},
		{"aws_dynamodb_table", "dynamodb", `table/([^/]+)`},
		{"aws_ebs_volume", "ec2", `volume/(.+)`},
		{"aws_ec2_transit_gateway", "ec2", `transit-gateway/(.+)`},
		{"aws_ecr_repository", "ecr", `repository/(.+)`},
		{"aws_ecs_cluster", "ecs", `cluster/(.+)`},
		{"aws_ecs_service", "ecs", `service/([^/]+/[^/]+)`},
		{"aws_efs_file_system", "elasticfilesystem", `file-system/(.+)`},
		{"aws_eip", "ec2", `(?:elastic-ip|eip-allocation)/(eipalloc-.+)`},
		{"aws_eks_cluster", "eks", `cluster/(.+)`},
		{"aws_elasticache_replication_group", "elasticache", `replicationgroup:(.+)`},
		{"aws_elb", "elasticloadbalancing", `loadbalancer/([^/]+)`},
		{"aws_flow_log", "ec2", `vpc-flow-log/(.+)`},
		{"aws_iam_group", "iam", `group/(?:.*/)?(.+)`},
		{"aws_iam_instance_profile", "iam", `instance-profile/(?:.*/)?(.+)`},
		{"aws_iam_policy", "iam", `policy/.+`},
		{"aws_iam_role", "iam", `role/(?:.*/)?(.+)`},
		{"aws_iam_user", "iam", `user/(?:.*/)?(.+)`},
		{"aws_instance", "ec2", `instance/(.+)`},
		{"aws_internet_gateway", "ec2", `internet-gateway/(.+)`},
		{"aws_kinesis_stream", "kinesis", `stream/([^/]+)`},
		{"aws_kms_key", "kms", `key/(.+)`},
		{"aws_lambda_function", "lambda", `function:([^:]+)`},
		{"aws_launch_template", "ec2", `launch-template/(lt-.+)`},
		{"aws_lb", "elasticloadbalancing", `loadbalancer/(?:app|net|gwy)/[^/]+/[^/]+`},
		{"aws_lb_target_group", "elasticloadbalancing", `targetgroup/.+`},
		{"aws_nat_gateway", "ec2", `natgateway/(.+)`},
		{"aws_network_acl", "ec2", `network-acl/(.+)`},
		{"aws_network_interface", "ec2", `network-interface/(.+)`},
		{"aws_opensearch_domain", "es", `domain/([^/]+)`},
		{"aws_rds_cluster", "rds", `cluster:(.+)`},
		{"aws_rds_cluster_instance", "rds", `db:(.+)`},
		{"aws_route53_zone", "route53", `hostedzone/(.+)`},
		{"aws_route_table", "ec2", `route-table/(.+)`},
		{"aws_s3_bucket", "s3", `([^/:]+)`},
		{"aws_secretsmanager_secret", "secretsmanager", `secret:.+`},
		{"aws_security_group", "ec2", `security-group/(.+)`},
		{"aws_sfn_state_machine", "states", `stateMachine:[^:]+`},
		{"aws_sns_topic", "sns", `[^:]+`},
		{"aws_sqs_queue", "sqs", `([^:/]+)`},
		{"aws_subnet", "ec2", `subnet/(.+)`},
		{"aws_vpc", "ec2", `vpc/(.+)`},
		{"aws_vpc_endpoint", "ec2", `vpc-endpoint/(.+)`},
	} {
		all = append(all, kind{row[0], row[1], regexp.MustCompile("^" + row[2] + "$")})
	}
	return all
})

// identify returns an item's type and key, or nothing if it cannot be sure of them.
func (c *collector) identify(it *item, parsed arn.ARN) cloud.Ref {
	for _, h := range c.held[strings.TrimSuffix(it.arn, ":*")] {
		// DocumentDB, Neptune and Aurora share RDS's ARNs and types, so there the state knows best.
		if isStackType(h.Type, it.stackType) || parsed.Service == "rds" && h.Type.Stack != "" {
			return h.Claims[0].Ref
		}
	}
	for _, k := range kinds() {
		if k.service != parsed.Service || it.stackType != "" && !isStackType(c.Types[k.name], it.stackType) {
			continue
		}
		if match := k.pattern.FindStringSubmatch(parsed.Resource); match != nil && fitsEngine(k.name, it) {
			return cloud.Ref{Type: k.name, Key: append(match, it.arn)[1]}
		}
	}
	return cloud.Ref{}
}

func isStackType(t *cloud.Type, name string) bool {
	return slices.Contains(strings.Fields(t.Stack), name)
}

// fitsEngine tells apart the types that share an ARN's form. Only Config says enough for that.
func fitsEngine(name string, it *item) bool {
	engine := it.fields.Get("engine").Text()
	isRDS := engine != "" && engine != "docdb" && engine != "neptune"
	switch name {
	case "aws_rds_cluster":
		return isRDS
	case "aws_rds_cluster_instance":
		return strings.HasPrefix(engine, "aurora")
	case "aws_db_instance":
		return isRDS && !strings.HasPrefix(engine, "aurora") && it.fields.Get("dBClusterIdentifier").Text() == ""
	}
	return true
}
