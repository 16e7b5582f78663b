package terragrunt

import (
	"fmt"
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// What passes these limits is unknown.
const (
	maxDepth       = 64
	maxExpressions = 20_000
	maxBytes       = 1 << 20
	maxLoopSteps   = 1e7
)

// call is the evaluation of one expression.
type call struct {
	*config
	// absent names the places at which a file was asked for that is not there.
	absent []string
}

// eval returns an unknown value, marked with the cause, for an expression that fails.
func (c *config) eval(expr hclsyntax.Expression) (value cty.Value) {
	failed := unknown(fmt.Sprintf("the expression at %s cannot be evaluated", c.file.Name))
	c.depth++
	defer func() {
		c.depth--
		if recover() != nil { // cty panics on some ill-typed operands, and the tree of a broken file has holes.
			value = failed
		}
	}()
	place := c.place(expr)
	failed = unknown(fmt.Sprintf("the expression at %s cannot be evaluated", place))
	tooLarge := unknown(fmt.Sprintf("the expression at %s is too large to evaluate", place))
	if c.steps++; c.steps > maxExpressions || c.depth > maxDepth {
		return tooLarge
	}
	if object, ok := c.evalFields(expr); ok {
		return object
	}
	run := &call{config: c}
	context, cost := run.context(expr)
	if cost > maxLoopSteps {
		return tooLarge
	}
	value, diagnostics := expr.Value(context)
	if diagnostics.HasErrors() {
		if len(run.absent) > 0 {
			return unknown(run.absent[0])
		}
		return failed
	}
	if _, bytes := measure(value); bytes > maxBytes {
		return tooLarge
	}
	for _, absent := range run.absent { // try, or a condition, chose something else.
		value = value.Mark(assumption(absent + ", so its fallback applies"))
	}
	return value
}

// evalFields evaluates an object field by field, so that one which fails spoils no other.
func (c *config) evalFields(expr hclsyntax.Expression) (cty.Value, bool) {
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		return cty.NilVal, false
	}
	values, total := map[string]cty.Value{}, 0
	for _, item := range object.Items {
		key, diagnostics := item.KeyExpr.Value(nil)
		if diagnostics.HasErrors() || text(key) == "" {
			return cty.NilVal, false
		}
		values[text(key)] = c.eval(item.ValueExpr)
		_, bytes := measure(values[text(key)])
		if total += bytes; total > maxBytes {
			return unknown(fmt.Sprintf("the object at %s is too large to evaluate", c.place(expr))), true
		}
	}
	return cty.ObjectVal(values), true
}

// context gives an expression the names that it uses, and estimates the steps of its loops.
func (c *call) context(expr hclsyntax.Expression) (*hcl.EvalContext, float64) {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{}}
	locals := map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		root, place := traversal.RootName(), Place{c.file.Name, traversal.SourceRange().Start.Line}
		if _, done := context.Variables[root]; done {
			continue
		}
		switch root {
		case "local":
			if step, ok := traversal[min(1, len(traversal)-1)].(hcl.TraverseAttr); ok {
				locals[step.Name] = c.local(step.Name)
			} else {
				context.Variables[root] = c.allLocals()
			}
		case "include":
			context.Variables[root] = c.exposedIncludes()
		case "dependency":
			context.Variables[root] = unknown(fmt.Sprintf("the dependency output at %s is not read", place))
		default:
			context.Variables[root] = unknown(fmt.Sprintf("the reference at %s is not evaluated", place))
		}
	}
	if _, done := context.Variables["local"]; !done {
		context.Variables["local"] = cty.ObjectVal(locals)
	}
	var loops []hcl.Range
	parts, _ := measure(cty.ObjectVal(context.Variables))
	nesting := 0
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		parts++
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			if _, done := context.Functions[node.Name]; !done {
				context.Functions[node.Name] = c.function(node.Name, c.place(node))
			}
		case *hclsyntax.ForExpr:
			for len(loops) > 0 && !loops[len(loops)-1].Overlaps(node.Range()) {
				loops = loops[:len(loops)-1]
			}
			loops = append(loops, node.Range())
			nesting = max(nesting, len(loops))
		case *hclsyntax.LiteralValueExpr:
			if hugeNumber(node.Val) {
				nesting = math.MaxInt
			}
		}
		return nil
	})
	return context, math.Pow(float64(parts), float64(nesting))
}

// hugeNumber reports whether a number would take long to write out.
func hugeNumber(value cty.Value) bool {
	return value.Type() == cty.Number && value.IsKnown() && !value.IsNull() && math.Abs(float64(value.AsBigFloat().MantExp(nil))) > 1024
}

// measure counts a value's parts and estimates its bytes. It stops soon after maxBytes.
func measure(value cty.Value) (parts, bytes int) {
	_ = cty.Walk(value, func(_ cty.Path, part cty.Value) (bool, error) {
		parts++
		bytes += 16
		if part, _ = part.Unmark(); hugeNumber(part) {
			bytes += maxBytes
		} else if part.Type() == cty.String {
			bytes += len(text(part))
		}
		return bytes <= maxBytes, nil
	})
	return parts, bytes
}
