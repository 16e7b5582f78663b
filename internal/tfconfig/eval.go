package tfconfig

import (
	"maps"
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A few lines of locals or loops can describe more data than memory holds.
// What passes these limits is unknown.
const (
	maxLocalChain = 64
	maxValueSize  = 1 << 18
	maxSteps      = 1e7
)

// scope evaluates a module's expressions as far as the code settles them.
// Locals are evaluated on demand, so that one bad local spoils no other.
// A scope is for one goroutine.
type scope struct {
	module *module
	// variable gives the value of an input variable. If it is nil, all are unknown.
	variable func(name string) cty.Value
	locals   map[string]cty.Value
	depth    int
	// iterators are those of the dynamic blocks being expanded.
	iterators map[string]cty.Value
}

func newScope(m *module, variable func(string) cty.Value) *scope {
	return &scope{module: m, variable: variable, locals: map[string]cty.Value{}}
}

// constant evaluates an expression that stands outside any module.
func constant(expr hclsyntax.Expression) cty.Value { return newScope(&module{}, nil).eval(expr) }

// eval returns null for a nil expression, and an unknown value for one that fails.
func (s *scope) eval(expr hclsyntax.Expression) cty.Value { return s.evalWith(expr, s.iterators) }

func (s *scope) evalWith(expr hclsyntax.Expression, bound map[string]cty.Value) (value cty.Value) {
	if expr == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	defer func() {
		if recover() != nil { // cty panics on some ill-typed operands, and the tree of a broken file has holes.
			value = cty.DynamicVal
		}
	}()
	var shape shape
	_ = hclsyntax.Walk(expr, &shape)
	context := &hcl.EvalContext{Variables: s.references(expr), Functions: functionsFor(shape.calls)}
	maps.Copy(context.Variables, bound)
	inputs := size(cty.ObjectVal(context.Variables), false)
	if shape.hugeNumber || math.Pow(float64(shape.nodes+inputs), float64(shape.maxLoops)) > maxSteps {
		return cty.DynamicVal
	}
	value, diagnostics := expr.Value(context)
	if diagnostics.HasErrors() || size(value, true) > maxValueSize {
		return cty.DynamicVal
	}
	return value
}

// references gives a value to each name that an expression uses.
func (s *scope) references(expr hclsyntax.Expression) map[string]cty.Value {
	values := map[string]cty.Value{}
	known := map[string]map[string]cty.Value{"local": {}, "var": {}}
	for _, traversal := range expr.Variables() {
		names := append(steps(traversal), "")
		switch {
		case names[0] == "local":
			known["local"][names[1]] = s.local(names[1])
		case names[0] == "var" && s.variable != nil:
			known["var"][names[1]] = s.variable(names[1])
		default:
			values[names[0]] = cty.DynamicVal
		}
	}
	for root, attributes := range known {
		if len(attributes) > 0 {
			values[root] = cty.ObjectVal(attributes)
		}
	}
	return values
}

func (s *scope) local(name string) cty.Value {
	if value, ok := s.locals[name]; ok {
		return value
	}
	s.locals[name] = cty.DynamicVal // Ends a cycle.
	for _, b := range slices.Backward(s.module.blocks["locals"]) {
		if attribute := b.Body.Attributes[name]; attribute != nil {
			if s.depth < maxLocalChain && !b.file.BrokenWithin(attribute.SrcRange) {
				s.depth++
				s.locals[name] = s.eval(attribute.Expr)
				s.depth--
			}
			break
		}
	}
	return s.locals[name]
}

// steps returns the names in a reference, without its keys.
func steps(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}

// shape is what must be known of an expression before it is evaluated.
type shape struct {
	calls                  []string
	nodes, loops, maxLoops int
	hugeNumber             bool
}

func (s *shape) Enter(node hclsyntax.Node) hcl.Diagnostics {
	s.nodes++
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		s.calls = append(s.calls, node.Name)
	case *hclsyntax.ForExpr:
		s.loops++
		s.maxLoops = max(s.maxLoops, s.loops)
	case *hclsyntax.LiteralValueExpr:
		if node.Val.Type() == cty.Number && node.Val.IsKnown() {
			exponent := node.Val.AsBigFloat().MantExp(nil)
			s.hugeNumber = s.hugeNumber || max(exponent, -exponent) > 1024
		}
	}
	return nil
}

func (s *shape) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, ok := node.(*hclsyntax.ForExpr); ok {
		s.loops--
	}
	return nil
}

// size counts the parts of a value, and if asked the bytes of its strings. It stops soon after maxValueSize.
func size(value cty.Value, withBytes bool) int {
	total := 1
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String && withBytes:
		total += len(value.AsString())
	case value.CanIterateElements():
		for it := value.ElementIterator(); total <= maxValueSize && it.Next(); {
			_, element := it.Element()
			total += size(element, withBytes)
		}
	}
	return total
}

// text returns a value as a string, or "" if it is null, unknown or not a primitive.
func text(value cty.Value) string {
	value, err := convert.Convert(value, cty.String)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}

// field returns an attribute of an object: null if it has none, unknown if the object is.
func field(object cty.Value, name string) cty.Value {
	if !object.IsKnown() {
		return cty.DynamicVal
	}
	value, diagnostics := hcl.GetAttr(object, name, nil)
	if diagnostics.HasErrors() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value
}
