package source

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/check/policy"
)

func (in *moduleInstance) variable(declared *blockInstance, name string) *value {
	v := null()
	given := in.caller != nil && in.caller.body.Attributes[name] != nil
	if given {
		v = in.caller.argument(name)
	}
	if nullable, known := declared.argument("nullable").truth(); !given || v.kind == policy.Null && known && !nullable {
		if declared.body.Attributes["default"] == nil || in.caller == nil && (!in.isRoot || in.repo.MaySet(in.top, name)) {
			return unknown()
		}
		v = asDefault(declared.argument("default"), in.caller == nil)
	}
	if kind := declared.body.Attributes["type"]; kind != nil && kind.Expr != nil {
		v = typed(v, kind.Expr)
	}
	return v
}

// asDefault marks what is empty in a default. In a root, it waits for a value from the command line.
func asDefault(v *value, inRoot bool) *value {
	switch {
	case !v.isEmpty() && (!v.hasKnownMembers() || len(v.items)+len(v.fields) > 0):
		return v.mapped(func(member *value) *value { return asDefault(member, inRoot) })
	case inRoot:
		return unknown()
	}
	return v.with(func(v *value) { v.placeholder = true })
}

// typed allows for what a variable's type does to a value: it makes sets, and adds optional attributes.
func typed(v *value, kind hclsyntax.Expression) *value {
	call, ok := kind.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 || v.kind != policy.List && v.kind != policy.Object {
		return v
	}
	switch call.Name {
	case "optional":
		return typed(v, call.Args[0])
	case "set":
		return asSet(v.mapped(func(member *value) *value { return typed(member, call.Args[0]) }), true)
	case "list", "map":
		return v.mapped(func(member *value) *value { return typed(member, call.Args[0]) })
	}
	attributes, ok := call.Args[0].(*hclsyntax.ObjectConsExpr)
	if !ok || !v.hasKnownMembers() {
		return v
	}
	out := &value{kind: policy.Object, at: v.at}
	for _, item := range attributes.Items {
		key, member := word(hcl.ExprAsKeyword(item.KeyExpr), v.at), null()
		if i := v.find(key.text()); i >= 0 {
			key, member = v.fields[i].key, v.fields[i].value
		}
		if optional, ok := item.ValueExpr.(*hclsyntax.FunctionCallExpr); ok && len(optional.Args) > 1 && member.kind == policy.Null {
			member = unknown()
		}
		out.put(key, typed(member, item.ValueExpr))
	}
	return out.sized()
}
