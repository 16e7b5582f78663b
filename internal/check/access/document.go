package access

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Document is the statements of an IAM policy.
type Document []Statement

// Statement is one statement of a policy.
type Statement struct {
	Effect                                   string
	Action, NotAction, Resource, NotResource oneOrMore[string]
	Principal                                principal
	// Condition holds values by operator and key. They may be numbers and booleans too.
	Condition map[string]map[string]oneOrMore[json.RawMessage]
}

// ParseDocument reads a policy as IAM returns it, percent-encoded. It returns nil for what is not one.
func ParseDocument(text string) Document {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !json.Valid([]byte(text)) {
		text, _ = url.PathUnescape(text)
	}
	var policy struct{ Statement oneOrMore[Statement] }
	if json.Unmarshal([]byte(text), &policy) != nil {
		return nil
	}
	return Document(policy.Statement)
}

// oneOrMore is a list that IAM's grammar lets stand as its only item.
type oneOrMore[T any] []T

func (list *oneOrMore[T]) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*[]T)(list))
	}
	*list = make([]T, 1)
	return json.Unmarshal(data, &(*list)[0])
}

type principal struct{ Federated oneOrMore[string] }

func (p *principal) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return nil
	}
	type plain principal
	return json.Unmarshal(data, (*plain)(p))
}

// covers reports whether the statement is about an action.
func (s *Statement) covers(action string) bool {
	matches := func(pattern string) bool { return glob(pattern, action) }
	if s.NotAction != nil {
		return !slices.ContainsFunc(s.NotAction, matches)
	}
	return slices.ContainsFunc(s.Action, matches)
}

func (s *Statement) allows() bool { return s.Effect == "Allow" }

// total reports whether the statement is about every action on every resource.
func (s *Statement) total() bool { return slices.ContainsFunc(s.Action, everyAction) && s.everywhere() }

func (s *Statement) everywhere() bool { return slices.ContainsFunc(s.Resource, everyARN.MatchString) }

var everyARN = regexp.MustCompile(`^(arn:(aws[\w-]*:)?)?\*[*:]*$`)

func everyAction(pattern string) bool { return pattern != "" && strings.Trim(pattern, "*:") == "" }

// glob matches as IAM does actions: * and ? are wildcards, and case does not count.
func glob(pattern, text string) bool {
	pattern, text = strings.ToLower(pattern), strings.ToLower(text)
	p, star, resume := 0, -1, 0
	for t := 0; t < len(text); {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume, p = p, t, p+1
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}
