// Package iampolicy reads IAM policy documents and says what their statements allow. It does no I/O.
package iampolicy

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// Document is the statements of a policy.
type Document []Statement

// Statement is one statement of a policy. An element that it lacks is nil.
type Statement struct {
	Effect                                   string
	Action, NotAction, Resource, NotResource []string
	Principal, NotPrincipal                  Principals
	// Conditions must all hold for the statement to apply.
	Conditions []Condition
}

// Principals holds principals by their type, such as AWS or Federated. A bare "*" is under AWS.
type Principals map[string][]string

// Condition is the test of one key by one operator.
type Condition struct {
	Operator, Key string
	// Values holds numbers and booleans as text.
	Values []string
}

// Parse reads a policy's JSON, which may be percent-encoded as IAM returns it. It returns nil for any other text.
func Parse(text string) Document {
	if !json.Valid([]byte(text)) {
		text, _ = url.PathUnescape(text) // An error leaves no text, which is not valid either.
		if !json.Valid([]byte(text)) {
			return nil
		}
	}
	policy := tfstate.ValueOf(text)
	if all := policy.Get("Statement"); !all.IsList() && !all.IsObject() {
		return nil
	}
	document := Document{}
	for _, s := range Statements(policy) {
		if !s.IsObject() {
			return nil
		}
		document = append(document, Statement{
			Effect: s.Get("Effect").Text(),
			Action: s.Get("Action").Texts(), NotAction: s.Get("NotAction").Texts(),
			Resource: s.Get("Resource").Texts(), NotResource: s.Get("NotResource").Texts(),
			Principal: parsePrincipals(s.Get("Principal")), NotPrincipal: parsePrincipals(s.Get("NotPrincipal")),
			Conditions: parseConditions(s.Get("Condition")),
		})
	}
	return document
}

// IsPolicy reports whether a JSON value has the shape of a policy.
func IsPolicy(v tfstate.Value) bool {
	statement := v.Get("Statement")
	return statement.IsList() || statement.Get("Effect").IsString()
}

// Statements returns a policy's statements as they are written. A single one needs no list.
func Statements(policy tfstate.Value) []tfstate.Value {
	all := policy.Get("Statement")
	if all.IsObject() {
		return []tfstate.Value{all}
	}
	return all.List()
}

func parsePrincipals(v tfstate.Value) Principals {
	if v.IsNull() {
		return nil
	}
	principals := Principals{"AWS": v.Texts()}
	for kind, ids := range v.Fields() {
		principals[kind] = ids.Texts()
	}
	return principals
}

func parseConditions(v tfstate.Value) (conditions []Condition) {
	for operator, keys := range v.Fields() {
		for key, values := range keys.Fields() {
			conditions = append(conditions, Condition{operator, key, values.Texts()})
		}
	}
	return conditions
}

// Everyone reports whether "*" is among the principals.
func (p Principals) Everyone() bool { return slices.Contains(p["AWS"], "*") }

// Allows reports whether the statement's effect is Allow.
func (s *Statement) Allows() bool { return s.Effect == "Allow" }

// CoversAction reports whether the statement applies to an action.
func (s *Statement) CoversAction(action string) bool {
	matches := func(pattern string) bool { return MatchFold(pattern, action) }
	if s.NotAction != nil {
		return !slices.ContainsFunc(s.NotAction, matches)
	}
	return slices.ContainsFunc(s.Action, matches)
}

// CoversEverything reports whether the statement applies to every action on every resource.
func (s *Statement) CoversEverything() bool {
	return slices.ContainsFunc(s.Action, IsEveryAction) && slices.ContainsFunc(s.Resource, IsEveryResource)
}

// IsEveryAction reports whether a pattern matches all actions, as "*" and "*:*" do.
func IsEveryAction(pattern string) bool {
	return strings.Contains(pattern, "*") && strings.Trim(pattern, "*:") == ""
}

var everyARN = regexp.MustCompile(`^(arn:(aws[\w-]*:)?)?\*[*:]*$`)

// IsEveryResource reports whether a pattern matches all resources, as "*" and "arn:aws:*" do.
func IsEveryResource(pattern string) bool { return everyARN.MatchString(pattern) }
