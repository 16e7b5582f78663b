package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

var (
	everyRole      = regexp.MustCompile(`^(\*|arn:[^:]+:iam::[^:]*:(role/)?\*)$`)
	callerKey      = regexp.MustCompile(`(?i)^aws:(Source|Principal|VpcSource|userid)`)
	policyVariable = regexp.MustCompile(`\$\{[A-Za-z0-9.-]+:[^}]+\}`)
)

// dangers reports what AWS accepts, but grants more than is likely meant.
func (j *judge) dangers(s *Node) {
	if s.find("Effect", is("Allow")) == nil {
		return
	}
	// An endpoint's policy only filters what others allow.
	exposes := j.Use.namesPrincipal() && j.Use != Endpoint
	open := s.lacks("Condition")
	if f, ok := s.has("NotPrincipal"); ok && exposes && j.Use != Trust {
		p := j.report(ruleNotPrincipal, f.Key.At, "The statement has Allow with NotPrincipal.", "AWS allows everyone who is not listed, anonymous callers included.",
			"List who is allowed instead:\n"+f.Key.At.Syntax.principal())
		if !open {
			p.Severity = result.Medium
		}
	}
	if open && exposes {
		j.public(s)
	}
	if open && j.grants {
		j.sweeping(s)
	}
}

func (j *judge) public(s *Node) {
	f, ok := s.has("Principal")
	if !ok {
		return
	}
	star := f.Value.find("AWS", is("*"))
	if star == nil && j.Use != Trust {
		star = s.find("Principal", is("*"))
	}
	if star == nil {
		return
	}
	severity, outcome := result.High, "AWS lets anyone, in any account, do what it lists."
	actions := s.value("Action")
	reads := actions.whole() && !slices.ContainsFunc(actions.each(), func(n *Node) bool { return !strings.HasPrefix(strings.ToLower(n.Text), "s3:getobject") })
	switch {
	case j.fenced:
		severity, outcome = result.Low, "Only a Deny in the same policy limits who may call."
	case j.Use == Trust:
		severity, outcome = result.Critical, "AWS lets any account assume the role."
	case j.Use == Bucket && reads:
		severity, outcome = result.Medium, "Anyone can read the objects, unless Block Public Access is on, when S3 refuses the policy."
	case j.Use == Resource:
		severity, outcome = result.Medium, "AWS lets anyone who can reach the resource do what it lists."
	}
	j.report(rulePublic, star.At, "The statement allows everyone, with no condition.", outcome,
		"Unless that is meant, add a condition such as aws:PrincipalOrgID or aws:SourceArn, or name who is allowed:\n"+star.At.Syntax.principal()).Severity = severity
}

// fences reports whether a statement denies all but some callers.
func fences(s *Node) bool {
	condition := s.value("Condition")
	return condition != nil && s.find("Effect", is("Deny")) != nil && slices.ContainsFunc(condition.Fields, func(f Field) bool {
		return strings.Contains(f.Key.Text, "Not") && slices.ContainsFunc(f.Value.Fields, func(test Field) bool { return callerKey.MatchString(test.Key.Text) })
	})
}

func (j *judge) sweeping(s *Node) {
	all := s.find("Action", func(a string) bool { return a == "*" || a == "*:*" })
	if all != nil && s.find("Resource", is("*")) != nil {
		j.report(ruleAdmin, all.At, "The statement allows every action on every resource.", "AWS makes whoever holds the policy an administrator.",
			"List what is needed:\n"+all.At.Syntax.list("Action", "SERVICE:ACTION"))
		return
	}
	pass := s.find("Action", func(a string) bool {
		matched, _ := path.Match(strings.ToLower(a), "iam:passrole") // A bad pattern matches nothing.
		return matched
	})
	if pass != nil && s.find("Resource", everyRole.MatchString) != nil {
		j.report(rulePassRole, pass.At, "The statement allows iam:PassRole on every role.", "Its holder can hand any role to a service, and so act with that role's rights.",
			"Give iam:PassRole a statement of its own, with the roles that may be passed:\n"+pass.At.Syntax.list("Resource", examplePrincipal))
	}
}

func (j *judge) variables(statements []*Node) {
	if j.Document.find("Version", is(oldVersion)) == nil && !j.Document.lacks("Version") || j.Use == Unattached {
		return
	}
	for _, s := range statements {
		for _, name := range []string{"Resource", "NotResource", "Condition"} {
			if n := firstVariable(s.value(name)); n != nil {
				j.report(ruleVariable, n.At, "A policy variable is used without version "+currentVersion+".", "AWS reads it as plain text.",
					"At the top of the policy, write:\n"+j.Document.At.Syntax.text("Version", currentVersion))
				return
			}
		}
	}
}

func firstVariable(n *Node) *Node {
	if !n.certain() {
		return nil
	}
	if policyVariable.MatchString(n.Text) {
		return n
	}
	within := slices.Clone(n.Items)
	for _, f := range n.Fields {
		within = append(within, f.Value)
	}
	for _, item := range within {
		if found := firstVariable(item); found != nil {
			return found
		}
	}
	return nil
}
