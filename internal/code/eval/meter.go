package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// meter counts the work on one expression. HCL's evaluator has no limits and no hooks,
// so it is given a copy of the syntax tree in which each node reports here.
type meter struct {
	other func(*hclsyntax.FunctionCallExpr) Function
	// steps may reach free and shared together.
	steps, free, shared int
	// refused stays set, so that try cannot take a limit for an error and give its fallback.
	refused bool
	// unknowns counts the nodes whose value was unknown.
	unknowns int
}

// spend reports whether the evaluation may go on.
func (m *meter) spend(steps int) bool {
	if steps > m.free+m.shared-m.steps {
		m.refused = true
	} else {
		m.steps += steps
	}
	return !m.refused
}

// refuseIf ends the evaluation if a value is too large.
func (m *meter) refuseIf(tooLarge bool) { m.refused = m.refused || tooLarge }

// measure pays for going through a value once.
func (m *meter) measure(value cty.Value) (s size) {
	if !m.refused {
		s.add(value, 0)
		m.spend(s.bytes / bytesPerStep)
		m.refuseIf(s.tooLarge())
	}
	return s
}

func (m *meter) evaluate(expr hclsyntax.Expression, context *hcl.EvalContext) (cty.Value, error) {
	value, diagnostics := m.wrap(expr, asValue).Value(context)
	if diagnostics.HasErrors() {
		return cty.DynamicVal, ErrInvalid
	}
	return value, nil
}

// use is what a node's parent does with its value, which decides what the value costs.
type use int

const (
	// asValue keeps or copies it.
	asValue use = iota
	// asSource only takes a part of it, or measures it itself.
	asSource
	// asText may write a number out.
	asText
	// asNumber may convert a string to a number.
	asNumber
	// asKey may do either.
	asKey
	// asBranch converts it to the type of the other branch.
	asBranch
)

// node is an expression that pays for its value.
type node struct {
	hclsyntax.Expression
	meter *meter
	use   use
	// built means that the value is made of others that were paid for.
	built bool
}

func (n *node) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	m := n.meter
	if !m.spend(stepsPerNode) {
		return cty.DynamicVal, nil
	}
	value, diagnostics := n.Expression.Value(context)
	if !value.IsKnown() {
		m.unknowns++
	}
	switch {
	case n.use == asBranch:
		parts := m.measure(value).parts
		m.spend(parts / pairsPerStep * parts)
	case n.use != asSource && !n.built:
		m.measure(value)
	}
	m.convert(value, n.use)
	if m.refused {
		return cty.DynamicVal, nil
	}
	return value, diagnostics
}

// convert pays for what HCL may do to turn a string into a number, or the reverse.
func (m *meter) convert(value cty.Value, to use) {
	switch {
	case to == asNumber:
		m.refuseIf(isHugeNumber(value))
		m.spend(stepsPerCall)
	case to == asText && value.Type() == cty.Number:
		m.spend(stepsPerNumber)
	case to == asKey: // A map's key may look like a huge number, as a commit's ID can. So it only costs more.
		m.spend(digits(stringOf(value)) / bytesPerStep)
	}
}

func (m *meter) wrapAll(exprs []hclsyntax.Expression, as use) []hclsyntax.Expression {
	wrapped := make([]hclsyntax.Expression, len(exprs))
	for i, expr := range exprs {
		wrapped[i] = m.wrap(expr, as)
	}
	return wrapped
}

// wrap returns a metered copy of a tree. The original, which other goroutines may read, is not changed.
func (m *meter) wrap(expr hclsyntax.Expression, as use) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	m.free += stepsPerCall
	n := &node{Expression: expr, meter: m, use: as}
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		m.free += len(stringOf(e.Val))
	case *hclsyntax.AnonSymbolExpr:
	case *hclsyntax.ScopeTraversalExpr:
		m.checkKeys(e.Traversal)
	case *hclsyntax.ParenthesesExpr:
		return m.wrap(e.Expression, as)
	case *hclsyntax.TemplateWrapExpr:
		return m.wrap(e.Wrapped, as)
	case *hclsyntax.ObjectConsKeyExpr:
		if _, isName := e.Wrapped.(*hclsyntax.ScopeTraversalExpr); !isName && hcl.ExprAsKeyword(e) == "" {
			return m.wrap(e.Wrapped, as)
		}
	case *hclsyntax.FunctionCallExpr:
		n.Expression = m.wrapCall(e)
	case *hclsyntax.RelativeTraversalExpr:
		m.checkKeys(e.Traversal)
		c := *e
		c.Source, n.Expression = m.wrap(e.Source, asSource), &c
	case *hclsyntax.IndexExpr:
		c := *e
		c.Collection, c.Key, n.Expression = m.wrap(e.Collection, asSource), m.wrap(e.Key, asKey), &c
	case *hclsyntax.SplatExpr:
		c := *e
		c.Source, c.Each, n.Expression = m.wrap(e.Source, asValue), m.wrap(e.Each, asValue), &c
	case *hclsyntax.TemplateExpr:
		n.Expression = &hclsyntax.TemplateExpr{Parts: m.wrapAll(e.Parts, asText), SrcRange: e.SrcRange}
	case *hclsyntax.TemplateJoinExpr:
		n.Expression = &hclsyntax.TemplateJoinExpr{Tuple: m.wrap(e.Tuple, asValue)}
	case *hclsyntax.TupleConsExpr:
		c := *e
		c.Exprs, n.Expression, n.built = m.wrapAll(e.Exprs, asValue), &c, true
	case *hclsyntax.ObjectConsExpr:
		c := *e
		c.Items, n.Expression, n.built = make([]hclsyntax.ObjectConsItem, len(e.Items)), &c, true
		for i, item := range e.Items {
			c.Items[i].KeyExpr, c.Items[i].ValueExpr = m.wrap(item.KeyExpr, asText), m.wrap(item.ValueExpr, asValue)
		}
	case *hclsyntax.ForExpr:
		c := *e
		c.CollExpr, c.CondExpr = m.wrap(e.CollExpr, asValue), m.wrap(e.CondExpr, asValue)
		c.KeyExpr, c.ValExpr = m.wrap(e.KeyExpr, asText), m.wrap(e.ValExpr, asValue)
		n.Expression, n.built = &c, true
	case *hclsyntax.ConditionalExpr:
		c := *e
		c.Condition, n.Expression = m.wrap(e.Condition, asValue), &c
		c.TrueResult, c.FalseResult = m.wrap(e.TrueResult, asBranch), m.wrap(e.FalseResult, asBranch)
	case *hclsyntax.UnaryOpExpr:
		c := *e
		c.Val, n.Expression = m.wrap(e.Val, operand(e.Op)), &c
	case *hclsyntax.BinaryOpExpr:
		c := *e
		c.LHS, c.RHS, n.Expression = m.wrap(e.LHS, operand(e.Op)), m.wrap(e.RHS, operand(e.Op)), &c
	default: // A syntax error, or a kind of node whose work would not be counted.
		n.Expression = &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: expr.Range()}
	}
	return n
}

func operand(op *hclsyntax.Operation) use {
	if op.Impl.Params()[0].Type == cty.Number {
		return asNumber
	}
	return asText // cty compares fractions by writing them out.
}

// checkKeys pays for the keys that the parser folded into a reference.
func (m *meter) checkKeys(traversal hcl.Traversal) {
	for _, step := range traversal {
		if index, ok := step.(hcl.TraverseIndex); ok {
			m.measure(index.Key)
			m.convert(index.Key, asKey)
		}
	}
}
