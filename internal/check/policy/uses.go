package policy

import (
	"github.com/takeover/takeover/internal/aws/iampolicy"
	"github.com/takeover/takeover/internal/aws/typeinfo"
)

// UseOf says how a resource's argument uses its text, if that is an IAM policy. The path of an
// argument in a block is dotted, as in inline_policy.policy.
//
// The content of an aws_organizations_policy is an SCP only if its type is absent or
// SERVICE_CONTROL_POLICY, which the caller must check.
func UseOf(resourceType, argumentPath string) (iampolicy.Use, bool) {
	use, ok := typeinfo.Of(resourceType).Policies[argumentPath]
	return use, ok
}
