package addrs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Traversal parses an address as Terraform does. It returns false for one that Terraform would refuse.
func Traversal(address string) (hcl.Traversal, bool) {
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil, false
	}
	return traversal, true
}

// Names returns the names in a reference, without its keys.
func Names(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		if name, ok := nameOf(step); ok {
			names = append(names, name)
		}
	}
	return names
}

// Path returns the names and keys of a reference, up to the first key that is neither a string nor a number.
func Path(traversal hcl.Traversal) (path []string) {
	for _, step := range traversal {
		text, ok := nameOf(step)
		if !ok {
			text, ok = keyOf(step)
		}
		if !ok {
			break
		}
		path = append(path, text)
	}
	return path
}

// Referent returns the [Names] of a reference, but reads local["a"] as local.a, where the key is no instance key.
func Referent(traversal hcl.Traversal) []string {
	if len(traversal) > 1 {
		if key, ok := keyOf(traversal[1]); ok {
			return append([]string{traversal.RootName(), key}, Names(traversal[2:])...)
		}
	}
	return Names(traversal)
}

// NamesIn returns the names in an expression that is an address. Its keys may be expressions, as in an import block.
func NamesIn(expr hclsyntax.Expression) []string {
	switch expr := expr.(type) {
	case nil:
		return nil
	case *hclsyntax.IndexExpr:
		return NamesIn(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return append(NamesIn(expr.Source), Names(expr.Traversal)...)
	}
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	return Names(traversal)
}

func nameOf(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name, true
	case hcl.TraverseAttr:
		return step.Name, true
	}
	return "", false
}

func keyOf(step hcl.Traverser) (string, bool) {
	index, ok := step.(hcl.TraverseIndex)
	if !ok {
		return "", false
	}
	// Spelling out a number such as 1e999999999 would take all memory.
	if key := index.Key; key.Type() == cty.Number && key.IsKnown() && !key.IsNull() {
		const maxExponent = 1024
		if exponent := key.AsBigFloat().MantExp(nil); exponent > maxExponent || exponent < -maxExponent {
			return "", false
		}
	}
	key, err := convert.Convert(index.Key, cty.String)
	if err != nil || !key.IsKnown() || key.IsNull() {
		return "", false
	}
	return key.AsString(), true
}
