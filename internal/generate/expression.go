package generate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/tfstate"
)

// policyOrder is the order in which people write a policy. jsonencode sorts the keys anyway.
var policyOrder = []string{"Version", "Id", "Statement", "Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition"}

// expression writes the value of one argument.
type expression struct {
	*writer
	member member
	// width is what the line holds before the value.
	width int
	// nested is set within a map or a document, where the argument's name says nothing of a value.
	nested bool
	// key is the value's own, within a map or a document.
	key string
}

func (e expression) top(at place, value tfstate.Value) hclwrite.Tokens {
	if content, ok := value.Document(); ok && !e.verbatim[e.member.path] {
		e.nested, e.width = true, e.width+len("jsonencode()")
		return hclwrite.TokensForFunctionCall("jsonencode", e.value(at.seal(), content))
	}
	if tokens := heredoc(value.Text()); tokens != nil && !e.batch.CRLF {
		e.watch(e.member.path, value.Text())
		return tokens
	}
	return e.value(at, value)
}

// tags leaves out AWS's own, which no one can set. The provider has left out its default ones.
func (e expression) tags(at place, value tfstate.Value) hclwrite.Tokens {
	fields := e.fields(at, value, func(name string) bool { return !strings.HasPrefix(name, "aws:") })
	if len(fields) == 0 && isSet(value) {
		return nil
	}
	if !value.IsObject() {
		return e.value(at, value)
	}
	return object(fields, lineWidth-e.width)
}

func (e expression) value(at place, value tfstate.Value) hclwrite.Tokens {
	switch {
	case value.IsNull():
		return hclwrite.TokensForIdentifier("null")
	case value.IsObject():
		return object(e.fields(at, value, func(string) bool { return true }), lineWidth-e.width)
	case value.IsList():
		var items []hclwrite.Tokens
		for element := range value.Elements() {
			items = append(items, e.value(at.seal(), element))
		}
		return list(items, lineWidth-e.width)
	case e.taints(e.member.path, value.Text()) || isSuspect(e.member.path, e.key, value.Text()):
		e.ignore(at, secret)
		return quoted(placeholder)
	case value.IsString():
		e.watch(e.member.path, value.Text())
		return e.text(value.Text())
	}
	return token(hclsyntax.TokenNumberLit, value.JSON()) // JSON spells numbers and booleans as HCL does.
}

func (e expression) fields(at place, value tfstate.Value, wanted func(string) bool) (fields []hclwrite.ObjectAttrTokens) {
	var names []string
	for name := range value.Fields() {
		if wanted(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(slices.Index(policyOrder, a), slices.Index(policyOrder, b)) })
	for _, name := range names {
		if e.batch.redact(name) != name {
			e.ignore(at, secret)
			continue
		}
		inner := e
		inner.nested, inner.key, inner.width = true, name, len(name)+8
		fields = append(fields, hclwrite.ObjectAttrTokens{Name: key(name), Value: inner.value(at.then(hcl.TraverseIndex{Key: cty.StringVal(name)}), value.Get(name))})
	}
	return fields
}

func (e expression) text(text string) hclwrite.Tokens {
	if e.literal || !e.finished || e.member.path == "tags" {
		return quoted(text)
	}
	noun := ""
	if !e.nested {
		noun = nounOf(e.member.path)
	}
	reference, rest := e.links.find(e.draft, noun, text)
	if reference == nil {
		return quoted(text)
	}
	if e.hasLinks = true; rest != "" {
		return interpolated(reference, rest)
	}
	return hclwrite.TokensForTraversal(reference)
}
