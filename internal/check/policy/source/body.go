package source

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/check/policy"
)

// body is a block's contents, and the scope in which they are read.
type body struct {
	*exprScope
	*hclsyntax.Body
	at    policy.Place
	maybe bool
}

// argument is null if it is not set.
func (b body) argument(name string) *value {
	attribute := b.Attributes[name]
	switch {
	case attribute == nil:
		return null()
	case b.file.BrokenWithin(attribute.SrcRange):
		return &value{at: b.where(name)}
	}
	return b.eval(attribute.Expr)
}

// where returns the place of an argument, or else of the block.
func (b body) where(name string) policy.Place {
	if attribute := b.Attributes[name]; attribute != nil {
		return b.place(attribute.NameRange)
	}
	return b.at
}

// nested returns the blocks of a type, with dynamic ones expanded, and whether there may be more.
func (b body) nested(kind string) (found []body, open bool) {
	for _, block := range b.Blocks {
		switch {
		case block.Type == kind:
			found = append(found, body{b.exprScope, block.Body, b.place(block.TypeRange), false})
		case block.Type == "dynamic" && slices.Equal(block.Labels, []string{kind}):
			name := kind
			if iterator := block.Body.Attributes["iterator"]; iterator != nil {
				name = hcl.ExprAsKeyword(iterator.Expr)
			}
			i := slices.IndexFunc(block.Body.Blocks, func(inner *hclsyntax.Block) bool { return inner.Type == "content" })
			all, more := iterations(body{exprScope: b.exprScope, Body: block.Body}.argument("for_each"))
			open = open || more
			for _, r := range all {
				if i < 0 || !b.spend(1) {
					return found, true
				}
				found = append(found, body{b.bind(name, r.iterator()), block.Body.Blocks[i].Body, b.place(block.TypeRange), r.maybe})
			}
		}
	}
	if attribute := b.Attributes[kind]; attribute != nil {
		// Terraform 0.11 and JSON write blocks as arguments.
		written, whole := b.asBlocks(attribute.Expr)
		found, open = append(found, written...), open || !whole
	}
	return found, open
}

// asBlocks reads an object, or a list of them, as blocks.
func (b body) asBlocks(expr hclsyntax.Expression) (found []body, whole bool) {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		whole = true
		for _, item := range e.Exprs {
			blocks, ok := b.asBlocks(item)
			found, whole = append(found, blocks...), whole && ok
		}
	case *hclsyntax.ObjectConsExpr:
		attributes := hclsyntax.Attributes{}
		for _, item := range e.Items {
			name, known := b.eval(item.KeyExpr).known()
			if !known || name == "dynamic" || attributes[name] != nil {
				return nil, false
			}
			attributes[name] = &hclsyntax.Attribute{Name: name, Expr: item.ValueExpr, NameRange: item.KeyExpr.Range()}
		}
		return []body{{b.exprScope, &hclsyntax.Body{Attributes: attributes}, b.place(e.SrcRange), false}}, true
	}
	return found, whole
}

func (r iteration) iterator() *value {
	return &value{kind: policy.Object, fields: []field{{word("key", policy.Place{}), r.key}, {word("value", policy.Place{}), r.value}}}
}
