package drift

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/plan/tfplan"
)

// mirror says that a parent's attribute repeats resources of another type.
type mirror struct {
	child string
	// parent is the child's attribute that holds the parent's ID.
	parent string
	// matches reports whether a child stands for an element. If nil, a child stands for the whole attribute.
	matches func(element, child value) bool
}

func named(field, childField string) func(element, child value) bool {
	return func(element, child value) bool {
		if field != "" {
			element = element.Get(field)
		}
		return element.Text() != "" && slices.Contains(child.Get(childField).Texts(), element.Text())
	}
}

func routes(element, child value) bool {
	return named("cidr_block", "destination_cidr_block")(element, child) || named("ipv6_cidr_block", "destination_ipv6_cidr_block")(element, child) ||
		named("destination_prefix_list_id", "destination_prefix_list_id")(element, child)
}

func aclRule(egress bool) []mirror {
	return []mirror{{"aws_network_acl_rule", "network_acl_id", func(element, child value) bool {
		return child.Get("egress").Bool() == egress && named("rule_no", "rule_number")(element, child)
	}}}
}

func whole(child, parent string) []mirror { return []mirror{{child: child, parent: parent}} }

// mirrors is keyed by the parent's type and attribute. A parent is stored before its children
// are made, so the next refresh finds them as drift.
var mirrors = map[string][]mirror{
	"aws_security_group.ingress":                         {{child: "aws_security_group_rule", parent: "security_group_id"}, {child: "aws_vpc_security_group_ingress_rule", parent: "security_group_id"}},
	"aws_security_group.egress":                          {{child: "aws_security_group_rule", parent: "security_group_id"}, {child: "aws_vpc_security_group_egress_rule", parent: "security_group_id"}},
	"aws_iam_role.inline_policy":                         {{"aws_iam_role_policy", "role", named("name", "name")}},
	"aws_iam_role.managed_policy_arns":                   {{"aws_iam_role_policy_attachment", "role", named("", "policy_arn")}, {"aws_iam_policy_attachment", "roles", named("", "policy_arn")}},
	"aws_route_table.route":                              {{"aws_route", "route_table_id", routes}},
	"aws_network_acl.ingress":                            aclRule(false),
	"aws_network_acl.egress":                             aclRule(true),
	"aws_network_acl.subnet_ids":                         {{"aws_network_acl_association", "network_acl_id", named("", "subnet_id")}},
	"aws_vpc_endpoint.route_table_ids":                   {{"aws_vpc_endpoint_route_table_association", "vpc_endpoint_id", named("", "route_table_id")}},
	"aws_autoscaling_group.target_group_arns":            {{"aws_autoscaling_attachment", "autoscaling_group_name", named("", "lb_target_group_arn")}},
	"aws_instance.ebs_block_device":                      {{"aws_volume_attachment", "instance_id", named("volume_id", "volume_id")}},
	"aws_internet_gateway.vpc_id":                        whole("aws_internet_gateway_attachment", "internet_gateway_id"),
	"aws_kms_key.policy":                                 whole("aws_kms_key_policy", "key_id"),
	"aws_sns_topic.policy":                               whole("aws_sns_topic_policy", "arn"),
	"aws_sqs_queue.policy":                               whole("aws_sqs_queue_policy", "queue_url"),
	"aws_sqs_queue.redrive_policy":                       whole("aws_sqs_queue_redrive_policy", "queue_url"),
	"aws_sqs_queue.redrive_allow_policy":                 whole("aws_sqs_queue_redrive_allow_policy", "queue_url"),
	"aws_secretsmanager_secret.policy":                   whole("aws_secretsmanager_secret_policy", "secret_arn"),
	"aws_s3_bucket.policy":                               whole("aws_s3_bucket_policy", "bucket"),
	"aws_s3_bucket.grant":                                whole("aws_s3_bucket_acl", "bucket"),
	"aws_s3_bucket.versioning":                           whole("aws_s3_bucket_versioning", "bucket"),
	"aws_s3_bucket.logging":                              whole("aws_s3_bucket_logging", "bucket"),
	"aws_s3_bucket.cors_rule":                            whole("aws_s3_bucket_cors_configuration", "bucket"),
	"aws_s3_bucket.lifecycle_rule":                       whole("aws_s3_bucket_lifecycle_configuration", "bucket"),
	"aws_s3_bucket.website":                              whole("aws_s3_bucket_website_configuration", "bucket"),
	"aws_s3_bucket.website_domain":                       whole("aws_s3_bucket_website_configuration", "bucket"),
	"aws_s3_bucket.website_endpoint":                     whole("aws_s3_bucket_website_configuration", "bucket"),
	"aws_s3_bucket.acceleration_status":                  whole("aws_s3_bucket_accelerate_configuration", "bucket"),
	"aws_s3_bucket.replication_configuration":            whole("aws_s3_bucket_replication_configuration", "bucket"),
	"aws_s3_bucket.object_lock_configuration":            whole("aws_s3_bucket_object_lock_configuration", "bucket"),
	"aws_s3_bucket.server_side_encryption_configuration": whole("aws_s3_bucket_server_side_encryption_configuration", "bucket"),
}

// children holds the values of a plan's child resources by their type and their parent's ID.
type children map[[2]string][]value

func childrenOf(plan *tfplan.Plan) children {
	parents := map[string]string{}
	for _, list := range mirrors {
		for _, m := range list {
			parents[m.child] = m.parent
		}
	}
	all := children{}
	for i := range plan.Changes {
		if change := &plan.Changes[i]; parents[change.Type] != "" {
			for _, id := range change.Before.Get(parents[change.Type]).Texts() {
				all[[2]string{change.Type, id}] = append(all[[2]string{change.Type, id}], change.Before)
			}
		}
	}
	return all
}

// account reports whether other resources of the plan explain a difference in their parent.
func (c children) account(s *subject, d *delta) bool {
	list, id := mirrors[s.object.Type+"."+d.Path[0]], s.drifted.After.Get("id").Text()
	if len(list) == 0 {
		return false
	}
	// A rule that went was a child's, whose own change says so if it is still wanted.
	if isRule := s.object.Type == "aws_security_group" || list[0].matches != nil; isRule && d.Element && d.Cloud.IsNull() {
		return true
	}
	if s.object.Type == "aws_security_group" {
		return d.Element && rulesCover(d.Cloud, d.Path[0], id, slices.Concat(c[[2]string{list[0].child, id}], c[[2]string{list[1].child, id}]))
	}
	return slices.ContainsFunc(list, func(m mirror) bool {
		return slices.ContainsFunc(c[[2]string{m.child, id}], func(child value) bool { return m.matches == nil || m.matches(d.Cloud, child) })
	})
}

// rulesCover reports whether each source of a group's rule has a resource. AWS merges rules that share their ports.
func rulesCover(rule value, direction, group string, resources []value) bool {
	sources := func(v value, attributes string) (all []string) {
		for name := range strings.FieldsSeq(attributes) {
			all = append(all, v.Get(name).Texts()...)
		}
		if v.Get("self").Bool() {
			all = append(all, group)
		}
		return all
	}
	var covered []string
	for _, r := range resources {
		if kind := r.Get("type").Text(); (kind == "" || kind == direction) && ports(r) == ports(rule) {
			covered = append(covered, sources(r, "cidr_blocks ipv6_cidr_blocks prefix_list_ids source_security_group_id cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id")...)
		}
	}
	return !slices.ContainsFunc(sources(rule, "cidr_blocks ipv6_cidr_blocks prefix_list_ids security_groups"), func(source string) bool {
		return !slices.Contains(covered, source)
	})
}

var protocols = map[string]string{"all": "-1", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

func ports(rule value) string {
	protocol := strings.ToLower(rule.Get("protocol").Text() + rule.Get("ip_protocol").Text())
	if name, ok := protocols[protocol]; ok {
		protocol = name
	}
	if protocol == "-1" {
		return protocol
	}
	return protocol + " " + rule.Get("from_port").Text() + " " + rule.Get("to_port").Text()
}
