package graph

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/cloud"
)

// role is how a type appears.
type role int

const (
	drawn role = iota
	// part folds into its owner, which takes over its links to others.
	part
	// hidden exists only inside Terraform.
	hidden
)

var (
	partEndings = strings.Fields(`_attachment _association _propagation _membership _rule _policy _configuration _config
		_permission _versioning _acl _logging _notification _public_access_block _ownership_controls _validation _exclusive
		_accepter _event_target _subscription _subscription_filter _metric_filter _secret_version _secret_rotation _grant
		_login_profile _access_key _lifecycle_hook _autoscaling_schedule _capacity_providers _recorder_status _mapping _usage_plan_key
		_listener_certificate _mount_target _route _alias _tag _log_stream _method _method_response _method_settings
		_integration _integration_response _gateway_resource _gateway_deployment _s3_object _bucket_object _function_url`)
	// wholes end as parts do, but stand alone.
	wholes = strings.Fields(`aws_iam_policy aws_organizations_policy aws_launch_configuration aws_network_acl aws_default_network_acl
		aws_cloudwatch_event_rule aws_config_config_rule aws_wafv2_web_acl aws_waf_web_acl aws_wafregional_web_acl aws_waf_rule
		aws_wafregional_rule aws_iot_topic_rule aws_iot_policy aws_route53_resolver_rule aws_msk_configuration aws_mq_configuration
		aws_dlm_lifecycle_policy aws_cloudfront_cache_policy aws_cloudfront_response_headers_policy aws_cloudfront_origin_request_policy`)
	localProviders = strings.Fields("random null local time tls template archive terraform")
	// ownerArguments name a part's owner where its type cannot, as in a rule between two groups.
	ownerArguments = strings.Fields("security_group_id route_table_id role user group bucket function_name")
	vpcCarriers    = strings.Fields("aws_lb aws_alb aws_rds_cluster aws_eks_cluster aws_network_interface aws_launch_template aws_launch_configuration")
)

func roleOf(kind string) role {
	provider, _, _ := strings.Cut(kind, "_")
	switch {
	case slices.Contains(localProviders, provider):
		return hidden
	case provider == "aws" && !slices.Contains(wholes, kind) &&
		slices.ContainsFunc(partEndings, func(ending string) bool { return strings.HasSuffix(kind, ending) }):
		return part
	}
	return drawn
}

func isVPC(kind string) bool { return kind == "aws_vpc" || kind == "aws_default_vpc" }

// carriesVPC reports whether what uses this type lies in its VPC.
func carriesVPC(kind string) bool {
	return isVPC(kind) || strings.Contains(kind, "subnet") || strings.HasSuffix(kind, "security_group") || slices.Contains(vpcCarriers, kind)
}

// outsideVPCs reports whether a type may name a VPC or subnet without being in it.
func outsideVPCs(kind string) bool {
	switch cloud.ServiceOf(kind) {
	case "iam", "route53", "s3", "ssm", "cloudwatch", "logs", "eventbridge", "cloudfront", "kms", "secretsmanager", "sns", "sqs", "cloudformation":
		return true
	}
	return !strings.HasPrefix(kind, "aws_") || strings.HasSuffix(kind, "transit_gateway")
}

// absorbParts leaves only what is drawn. A part that is marked and has no owner stays, so that no mark is lost.
func (e *estate) absorbParts() {
	for _, it := range e.items {
		if it.role == part && it.owner == nil {
			it.owner = likeliestOwner(it)
		}
	}
	for _, it := range e.items {
		if it.role == part && it.whole() == nil && it.mark != "" {
			it.role, it.owner = drawn, nil
		}
	}
	for _, it := range e.items {
		if whole := it.whole(); whole != nil && whole != it {
			whole.uses = append(whole.uses, it.uses...)
			whole.unmanaged += it.unmanaged
			whole.missing += it.missing
		}
	}
	e.items = slices.DeleteFunc(e.items, func(it *item) bool { return it.role != drawn })
	for _, it := range e.items {
		for i, used := range it.uses {
			it.uses[i] = used.whole()
		}
		it.uses = slices.DeleteFunc(it.uses, func(used *item) bool { return used == nil || used == it })
	}
}

// whole returns the drawn item that this one is, or is a part of.
func (it *item) whole() *item {
	// Parts of broken code may own each other.
	for range 8 {
		if it == nil || it.role == drawn {
			return it
		}
		it = it.owner
	}
	return nil
}

// likeliestOwner picks what a part uses whose type starts most like its own.
func likeliestOwner(it *item) (owner *item) {
	best := 0
	for _, used := range it.uses {
		shared := 0
		for shared < min(len(it.kind), len(used.kind)) && it.kind[shared] == used.kind[shared] {
			shared++
		}
		if used.role == drawn {
			shared += 100
		}
		if used != it && used.role != hidden && shared > best {
			owner, best = used, shared
		}
	}
	return owner
}
