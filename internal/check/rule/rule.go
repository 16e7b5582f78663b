// Package rule describes the rules that findings cite. Each rule is declared
// beside its check, and docs/rules.md is generated from those declarations.
package rule

import "github.com/takeover/takeover/pkg/result"

// Rule is one thing that takeover checks.
type Rule struct {
	ID string
	// Severity is the usual one; a check may raise or lower it for a finding.
	Severity result.Severity
	// Fires, Why and Fix are the rule's manual entry, a sentence or two each.
	Fires, Why, Fix string
}

// Finding reports a breach of the rule.
func (r Rule) Finding(subject, message, fix string) result.Finding {
	return result.Finding{Rule: r.ID, Severity: r.Severity, Subject: subject, Message: message, Fix: fix}
}
