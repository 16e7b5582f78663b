package trail

import "regexp"

// part is a type that AWS keeps as a setting of another, under whose name its events are filed.
type part struct {
	parent, attribute string
	calls             *regexp.Regexp
}

func calls(expression string) *regexp.Regexp { return regexp.MustCompile("^(" + expression + ")$") }

func bucketPart(setting string) part {
	return part{"aws_s3_bucket", "bucket", calls("(Put|Delete)(Bucket)?" + setting + "(Configuration)?|DeleteBucket")}
}

var (
	ingress     = calls(`\w+SecurityGroupIngress|ModifySecurityGroupRules|UpdateSecurityGroupRuleDescriptionsIngress`)
	egress      = calls(`\w+SecurityGroupEgress|ModifySecurityGroupRules|UpdateSecurityGroupRuleDescriptionsEgress`)
	routes      = calls(`(Create|Replace|Delete)Route`)
	aclEntries  = calls(`\w+NetworkAclEntry`)
	inline      = calls(`(Put|Delete)(Role|User|Group)Policy`)
	attached    = calls(`(Attach|Detach)(Role|User|Group)Policy`)
	tagging     = calls(`(Tag|Untag)[A-Z]\w*|\w+Tags((To|From|For)\w+)?|(Put|Delete)\w*Tagging`)
	topicPolicy = calls(`Set(Topic|Queue)Attributes|(Add|Remove)Permission`)
)

var parts = map[string]part{
	"aws_s3_bucket_acl":                                  bucketPart("Acl"),
	"aws_s3_bucket_cors_configuration":                   bucketPart("Cors"),
	"aws_s3_bucket_lifecycle_configuration":              bucketPart("Lifecycle"),
	"aws_s3_bucket_logging":                              bucketPart("Logging"),
	"aws_s3_bucket_notification":                         bucketPart("Notification"),
	"aws_s3_bucket_ownership_controls":                   bucketPart("OwnershipControls"),
	"aws_s3_bucket_policy":                               bucketPart("Policy"),
	"aws_s3_bucket_public_access_block":                  bucketPart("PublicAccessBlock"),
	"aws_s3_bucket_replication_configuration":            bucketPart("Replication"),
	"aws_s3_bucket_server_side_encryption_configuration": bucketPart("Encryption"),
	"aws_s3_bucket_versioning":                           bucketPart("Versioning"),
	"aws_s3_bucket_website_configuration":                bucketPart("Website"),

	"aws_iam_role_policy":             {"aws_iam_role", "role", inline},
	"aws_iam_user_policy":             {"aws_iam_user", "user", inline},
	"aws_iam_group_policy":            {"aws_iam_group", "group", inline},
	"aws_iam_role_policy_attachment":  {"aws_iam_role", "role", attached},
	"aws_iam_user_policy_attachment":  {"aws_iam_user", "user", attached},
	"aws_iam_group_policy_attachment": {"aws_iam_group", "group", attached},

	"aws_security_group_rule":             {"aws_security_group", "security_group_id", calls(ingress.String() + "|" + egress.String())},
	"aws_vpc_security_group_ingress_rule": {"aws_security_group", "security_group_id", ingress},
	"aws_vpc_security_group_egress_rule":  {"aws_security_group", "security_group_id", egress},
	"aws_route":                           {"aws_route_table", "route_table_id", routes},
	"aws_network_acl_rule":                {"aws_network_acl", "network_acl_id", aclEntries},

	"aws_route53_record":        {"aws_route53_zone", "zone_id", calls(`ChangeResourceRecordSets`)},
	"aws_lambda_permission":     {"aws_lambda_function", "function_name", calls(`(Add|Remove)Permission`)},
	"aws_sqs_queue_policy":      {"aws_sqs_queue", "queue_url", topicPolicy},
	"aws_sns_topic_policy":      {"aws_sns_topic", "arn", topicPolicy},
	"aws_ecr_repository_policy": {"aws_ecr_repository", "repository", calls(`(Set|Delete)RepositoryPolicy`)},
	"aws_ecr_lifecycle_policy":  {"aws_ecr_repository", "repository", calls(`(Put|Delete)LifecyclePolicy`)},
}

// setters holds the only calls that change an attribute, where their names would not tell or would mislead.
var setters = map[string]*regexp.Regexp{
	"aws_security_group.ingress":         ingress,
	"aws_security_group.egress":          egress,
	"aws_default_security_group.ingress": ingress,
	"aws_default_security_group.egress":  egress,
	"aws_network_acl.ingress":            aclEntries,
	"aws_network_acl.egress":             aclEntries,
	"aws_route_table.route":              routes,

	"aws_iam_role.assume_role_policy":  calls(`UpdateAssumeRolePolicy`),
	"aws_iam_role.inline_policy":       inline,
	"aws_iam_role.managed_policy_arns": attached,
	"aws_iam_policy.policy":            calls(`CreatePolicyVersion|SetDefaultPolicyVersion`),

	"aws_instance.instance_type":          calls(`ModifyInstanceAttribute`),
	"aws_instance.vpc_security_group_ids": calls(`Modify(Instance|NetworkInterface)Attribute`),
	"aws_instance.metadata_options":       calls(`ModifyInstanceMetadataOptions`),
	"aws_instance.monitoring":             calls(`(Monitor|Unmonitor)Instances`),
	"aws_instance.iam_instance_profile":   calls(`\w+IamInstanceProfile(Association)?`),
	"aws_instance.root_block_device":      calls(`ModifyVolume`),

	"aws_autoscaling_group.desired_capacity": calls(`SetDesiredCapacity|UpdateAutoScalingGroup|TerminateInstanceInAutoScalingGroup`),
	"aws_lambda_function.source_code_hash":   calls(`UpdateFunctionCode`),
	"aws_lambda_function.image_uri":          calls(`UpdateFunctionCode`),
	"aws_kms_key.is_enabled":                 calls(`(Enable|Disable)Key`),
	"aws_cloudtrail.enable_logging":          calls(`(Start|Stop)Logging`),
	"aws_cloudwatch_event_rule.state":        calls(`(Enable|Disable|Put)Rule`),
	"aws_cloudwatch_event_rule.is_enabled":   calls(`(Enable|Disable|Put)Rule`),
}
