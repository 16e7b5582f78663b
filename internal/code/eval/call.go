package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// call is a function call that pays before it converts its arguments, which HCL's own does not allow.
type call struct {
	*hclsyntax.FunctionCallExpr
	meter *meter
	args  []hclsyntax.Expression
}

func (m *meter) wrapCall(e *hclsyntax.FunctionCallExpr) *call {
	m.free += 2 * stepsPerCall
	return &call{e, m, m.wrapAll(e.Args, asSource)}
}

func (c *call) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, err := c.value(context)
	if err != nil {
		return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Error in function call"}}
	}
	return value, nil
}

func (c *call) value(context *hcl.EvalContext) (cty.Value, error) {
	switch {
	case context == nil || c.Name == "can" && len(c.args) != 1:
		return cty.NilVal, ErrInvalid
	case c.Name == "try" || c.Name == "can":
		return c.attempt(context)
	}
	var args []cty.Value
	for _, arg := range c.args {
		value, diagnostics := arg.Value(context)
		if diagnostics.HasErrors() {
			return cty.NilVal, ErrInvalid
		}
		args = append(args, value)
	}
	m := c.meter
	if c.ExpandFinal {
		list, marks := args[len(args)-1].Unmark()
		m.measure(list)
		if m.refused || !list.IsKnown() {
			return cty.DynamicVal.WithMarks(marks), nil
		}
		if kind := list.Type(); list.IsNull() || !kind.IsTupleType() && !kind.IsListType() && !kind.IsSetType() {
			return cty.NilVal, ErrInvalid
		}
		args = args[:len(args)-1]
		for _, element := range list.AsValueSlice() {
			args = append(args, element.WithMarks(marks))
		}
	}
	if f, ok := functions[c.Name]; ok {
		return m.apply(f, args)
	}
	if m.other == nil {
		return cty.DynamicVal, nil
	}
	return m.apply(entry{body: m.other(c.FunctionCallExpr)}, args)
}

// attempt carries out try and can. Unlike HCL's own, they accept an object with an unknown
// field if nothing was computed from an unknown, since only that could still fail.
func (c *call) attempt(context *hcl.EvalContext) (cty.Value, error) {
	for _, arg := range c.args {
		unknowns := c.meter.unknowns
		value, diagnostics := arg.Value(context)
		if diagnostics.HasErrors() {
			c.meter.unknowns = unknowns
			continue
		}
		c.meter.measure(value)
		switch {
		case c.meter.refused || c.ExpandFinal:
			return cty.DynamicVal, nil
		case c.meter.unknowns > unknowns && !value.IsWhollyKnown():
			return unknownFrom(value), nil
		case c.Name == "can":
			return cty.True.WithSameMarks(value), nil
		}
		return value, nil
	}
	if c.Name == "can" {
		return cty.False, nil
	}
	return cty.NilVal, ErrInvalid
}

// unknownFrom returns an unknown value with all the marks of some others.
func unknownFrom(values ...cty.Value) cty.Value {
	_, marks := cty.TupleVal(values).UnmarkDeep()
	return cty.DynamicVal.WithMarks(marks)
}

// apply pays for a call, and makes it.
func (m *meter) apply(f entry, args []cty.Value) (cty.Value, error) {
	if !m.spend(stepsPerCall) {
		return cty.DynamicVal, nil
	}
	read := args
	if f.shallow && len(args) > 0 && !args[0].Type().IsPrimitiveType() {
		read = args[1:]
	}
	total := m.measure(cty.TupleVal(read))
	m.spend(total.bytes / bytesPerStep) // cty goes through the arguments again, to look for marks.
	if f.cost != nil && !m.refused {
		m.spend(f.cost(args, total))
	}
	if m.refused {
		return cty.DynamicVal, nil
	}
	value, err := f.body(args)
	switch {
	case errors.Is(err, ErrTooLarge):
		m.refused = true
	case err == nil && !value.IsKnown():
		value = value.WithSameMarks(unknownFrom(read...))
	}
	return value, err
}

// converted returns an argument as the type of its parameter.
func converted(arg cty.Value, kind cty.Type) (cty.Value, error) {
	if kind == cty.Number && isHugeNumber(arg) {
		return cty.NilVal, ErrTooLarge
	}
	return convert.Convert(arg, kind)
}
