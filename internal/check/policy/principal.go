package policy

import (
	"strings"

	"github.com/takeover/takeover/internal/aws/iampolicy"
)

const examplePrincipal = "arn:aws:iam::ACCOUNT:role/NAME"

var principalTypes = vocabulary{
	rule: rulePrincipalType, noun: "principal type", words: []string{"AWS", "Service", "Federated", "CanonicalUser"},
	advice: "Use AWS for an account, role or user, or else Service, Federated or CanonicalUser.",
	write:  Syntax.principalType,
}

func (j *judge) principal(n *Node) {
	if n == nil {
		return
	}
	if n.literal() && n.Text != "*" || n.mistyped(String, Object, List) {
		j.reject(rulePrincipal, n.At, "The principal has no type.", "Put it under its type, as in:\n"+n.At.Syntax.principal())
	}
	for _, f := range n.Fields {
		// The provider turns the type * into a bare star.
		if f.Key.Text != "*" || f.Key.At.Syntax != Blocks {
			j.spell(principalTypes, f.Key, n)
		}
		if f.Key.Text != "AWS" && f.Key.Text != "Service" {
			continue
		}
		for _, id := range f.Value.each() {
			if text := withoutHoles(id.Text); text != "*" && strings.Contains(text, "*") && j.Use != iampolicy.Endpoint {
				j.reject(rulePrincipal, id.At, "A wildcard stands for part of a principal.",
					"Name each principal in full, or name the account and match the pattern with ArnLike on aws:PrincipalArn.")
			}
		}
	}
}

func (j *judge) principalFits(s *Node) {
	syntax := s.At.Syntax
	if j.Use.NamesPrincipal() && s.lacks("Principal", "NotPrincipal") {
		j.reject(rulePrincipalMissing, s.At, "The statement has no Principal.", "Say whom it applies to, as in:\n"+syntax.principal())
	}
	for _, name := range []string{"Principal", "NotPrincipal"} {
		f, ok := s.has(name)
		switch {
		case !ok:
		case j.Use.ForIdentity() || j.Use == iampolicy.SCP:
			j.reject(rulePrincipalInIdentity, f.Key.At, "The statement has a "+name+", but the policy applies to whoever it is attached to.",
				"Remove "+syntax.name(name)+". If a resource or trust policy shares this document, give each its own.")
		case j.Use == iampolicy.Trust && name == "NotPrincipal":
			j.reject(rulePrincipal, f.Key.At, "A trust policy cannot have NotPrincipal.", "Name who may assume the role:\n"+syntax.principal())
		case j.Use == iampolicy.Trust && f.Value.Text == "*":
			j.reject(rulePrincipal, f.Value.At, "A trust policy cannot have a bare * as its principal.",
				"Give it a type, and name who may assume the role:\n"+syntax.principal())
		}
	}
}
