package typeinfo

import (
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/iampolicy"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// Texts that several rows share.
const (
	noSnapshot       = "This service has no snapshots. "
	isBackup         = "This is itself a backup. Copy it first if it may be needed."
	searchBackupNote = "The AWS CLI cannot snapshot a domain, and its automatic snapshots go with it. " +
		"Register an S3 repository and take a manual snapshot through the domain's `_snapshot` API."
	ruleArguments = "security_group_id ip_protocol from_port? to_port? " +
		"cidr_ipv4? cidr_ipv6? prefix_list_id? referenced_security_group_id?"
)

func clusterBackup(service string) string {
	return service + " create-db-cluster-snapshot --db-cluster-identifier {cluster_identifier} " +
		"--db-cluster-snapshot-identifier {cluster_identifier}-before-change"
}

func clusterStatus(service string) string {
	return service + " describe-db-clusters --db-cluster-identifier {cluster_identifier}"
}

func arnOf(service, resource string) ARN { return ARN{Service: service, Resource: resource} }

func queueURL(queue arn.ARN) string {
	domain := "amazonaws.com"
	if queue.Partition == "aws-cn" {
		domain += ".cn"
	}
	return "https://sqs." + queue.Region + "." + domain + "/" + queue.AccountID + "/" + queue.Resource
}

func resourcePolicy(argument string) Policies { return Policies{argument: iampolicy.Resource} }

func calls(expression string) *regexp.Regexp { return regexp.MustCompile("^(" + expression + ")$") }

func bucketCalls(setting string) *regexp.Regexp {
	return calls("(Put|Delete)(Bucket)?" + setting + "(Configuration)?|DeleteBucket")
}

var (
	ingressCalls      = calls(`\w+SecurityGroupIngress|ModifySecurityGroupRules|UpdateSecurityGroupRuleDescriptionsIngress`)
	egressCalls       = calls(`\w+SecurityGroupEgress|ModifySecurityGroupRules|UpdateSecurityGroupRuleDescriptionsEgress`)
	routeCalls        = calls(`(Create|Replace|Delete)Route`)
	aclEntryCalls     = calls(`\w+NetworkAclEntry`)
	inlinePolicyCalls = calls(`(Put|Delete)(Role|User|Group)Policy`)
	attachmentCalls   = calls(`(Attach|Detach)(Role|User|Group)Policy`)
	permissionCalls   = calls(`Set(Topic|Queue)Attributes|(Add|Remove)Permission`)
)

// wholly names attributes that one child fills.
func wholly(attributes ...string) (shown []ShownIn) {
	for _, attribute := range attributes {
		shown = append(shown, ShownIn{Attribute: attribute})
	}
	return shown
}

// same compares an element's field, or the element itself if field is empty, with a child's attribute.
func same(field, attribute string) func(element, child tfstate.Value) bool {
	return func(element, child tfstate.Value) bool {
		if field != "" {
			element = element.Get(field)
		}
		return element.Text() != "" && slices.Contains(child.Get(attribute).Texts(), element.Text())
	}
}

func sameRoute(element, child tfstate.Value) bool {
	return same("cidr_block", "destination_cidr_block")(element, child) ||
		same("ipv6_cidr_block", "destination_ipv6_cidr_block")(element, child) ||
		same("destination_prefix_list_id", "destination_prefix_list_id")(element, child)
}

func sameACLRule(egress bool) func(element, child tfstate.Value) bool {
	return func(element, child tfstate.Value) bool {
		return child.Get("egress").Bool() == egress && same("rule_no", "rule_number")(element, child)
	}
}
