package policy

import (
	"fmt"
	"strings"

	"github.com/takeover/takeover/internal/aws/iampolicy"
)

// limits are the sizes that AWS allows. IAM counts characters other than whitespace, and the rest bytes.
var limits = map[iampolicy.Use]int{
	iampolicy.Managed: 6144, iampolicy.Boundary: 6144, iampolicy.InlineUser: 2048, iampolicy.InlineGroup: 5120,
	iampolicy.InlineRole: 10240, iampolicy.Trust: 8192,
	iampolicy.SCP: 10240, iampolicy.KMS: 32768, iampolicy.Bucket: 20480, iampolicy.SQS: 8192,
}

// quotas can be raised, or are not known to be enforced as published.
var quotas = map[iampolicy.Use]int{iampolicy.Trust: 2048, iampolicy.SNS: 30720, iampolicy.Secret: 20480, iampolicy.Endpoint: 20480}

const (
	queueStatements = 20
	queueActions    = 7
	shorten         = "Merge statements that share resources, use wildcards for long lists, or split the policy."
)

// leastSize is a size that the policy cannot be under.
func (p Policy) leastSize() (size int) {
	if !p.Document.certain() {
		return 0
	}
	text := p.Document.least()
	if !p.Use.StoredByIAM() && p.Use != iampolicy.SCP {
		return len(text)
	}
	for _, r := range text {
		if !strings.ContainsRune(whitespace, r) {
			size++
		}
	}
	return size
}

func (j *judge) size(statements []*Node) {
	size := j.leastSize()
	over := func(limit int) string {
		return fmt.Sprintf("The policy has at least %d characters, and %d are allowed.", size, limit)
	}
	if limit, ok := limits[j.Use]; ok && size > limit {
		j.reject(ruleSize, j.Document.At, over(limit), shorten)
	} else if quota, ok := quotas[j.Use]; ok && size > quota {
		j.report(ruleQuota, j.Document.At, over(quota), "That is the default quota, so AWS may reject it.", shorten)
	}
	if j.Use != iampolicy.SQS {
		return
	}
	const outcome = "That is over SQS's published quota, so it may reject the policy."
	if len(statements) > queueStatements {
		j.report(ruleQuota, j.Document.At, fmt.Sprintf("The policy has more than %d statements.", queueStatements), outcome, shorten)
	}
	for _, s := range statements {
		actions := map[string]bool{}
		for _, action := range s.value("Action").each() {
			if action.literal() && !action.Maybe {
				actions[action.Text] = true
			}
		}
		if f, ok := s.has("Action"); ok && len(actions) > queueActions {
			j.report(ruleQuota, f.Key.At, fmt.Sprintf("The statement has more than %d actions.", queueActions), outcome, "Split the statement.")
		}
	}
}

// inlineTotals reports identities whose inline policies fit one by one, but not together.
func inlineTotals(policies []Policy) (found []*Problem) {
	type owner struct {
		use  iampolicy.Use
		name string
	}
	type attachment struct {
		owner
		subject string
		at      Place
	}
	totals, counted := map[owner]int{}, map[attachment]bool{}
	for _, p := range policies {
		o := owner{p.Use, p.Owner}
		a := attachment{o, p.Subject, p.Attached}
		if p.Owner == "" || counted[a] || p.Use != iampolicy.InlineUser && p.Use != iampolicy.InlineGroup && p.Use != iampolicy.InlineRole {
			continue
		}
		counted[a] = true
		size, limit, before := p.leastSize(), limits[p.Use], totals[o]
		if size > limit {
			continue
		}
		totals[o] += size
		if before <= limit && totals[o] > limit {
			j := judge{Policy: p}
			found = append(found, j.report(ruleSize, p.Document.At,
				fmt.Sprintf("With this one, the identity's inline policies have at least %d characters, and %d are allowed in all.",
					totals[o], limit),
				"AWS will reject whichever is applied last.", "Move some of them to an aws_iam_policy, and attach that."))
		}
	}
	return found
}
