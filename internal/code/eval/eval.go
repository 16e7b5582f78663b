// Package eval evaluates HCL expressions with Terraform's pure functions. A few lines of code can describe
// more data than memory holds, so every evaluation is counted, and is refused when it passes a limit.
package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/text/phrase"
)

// The reasons why an expression has no value. Neither quotes the code, which may hold secrets.
var (
	// ErrTooLarge means that the expression may be valid, but passes a limit.
	ErrTooLarge = phrase.New("code.too-large", "the expression is too large to evaluate")
	// ErrInvalid means that the expression is an error in Terraform too.
	ErrInvalid = errors.New("the expression cannot be evaluated")
)

// TooLargeFix tells the user what to do about [ErrTooLarge].
const TooLargeFix = "keep its value under 1 MiB and its numbers under 300 digits, and loop over less data"

// Function is the body of a function. Its arguments may be unknown, null or marked.
type Function func(args []cty.Value) (cty.Value, error)

// Scope gives an expression its names.
type Scope struct {
	Variables map[string]cty.Value
	// Other returns a function that this package does not have. If Other is nil, such a call is unknown.
	Other func(call *hclsyntax.FunctionCallExpr) Function
}

// Budget is the work that related expressions share, such as the locals of one module. A cheap expression takes
// nothing from it, and so is still evaluated once it is spent. The zero value is full. It is for one goroutine.
type Budget struct{ spent int }

// Value evaluates an expression. With an error, the value is unknown.
func (b *Budget) Value(expr hclsyntax.Expression, scope Scope) (cty.Value, error) {
	return b.run(func(m *meter) (cty.Value, error) {
		m.other = scope.Other
		return m.evaluate(expr, &hcl.EvalContext{Variables: scope.Variables})
	})
}

// Call calls one of Terraform's functions. The result is unknown if this package does not have it.
func (b *Budget) Call(name string, args []cty.Value) (cty.Value, error) {
	return b.run(func(m *meter) (cty.Value, error) {
		if f, ok := functions[name]; ok {
			return m.apply(f, args)
		}
		return cty.DynamicVal, nil
	})
}

// Check returns [ErrTooLarge] for a value that was put together outside this package and passes the limits.
func (b *Budget) Check(value cty.Value) error {
	_, err := b.run(func(*meter) (cty.Value, error) { return value, nil })
	return err
}

// Literal evaluates an expression that refers to nothing and calls no function.
func Literal(expr hclsyntax.Expression) (cty.Value, error) {
	return new(Budget).run(func(m *meter) (cty.Value, error) { return m.evaluate(expr, nil) })
}

func (b *Budget) run(work func(*meter) (cty.Value, error)) (value cty.Value, err error) {
	m := &meter{free: freeSteps, shared: max(0, min(maxSteps, budgetSteps-b.spent))}
	defer func() {
		if recover() != nil { // cty panics on some ill-typed operands, and the tree of a broken file has holes.
			err = ErrInvalid
		}
		b.spent += max(0, min(m.steps-m.free, m.shared))
		switch {
		case m.refused:
			value, err = cty.DynamicVal, ErrTooLarge
		case err != nil:
			value, err = cty.DynamicVal, ErrInvalid
		}
	}()
	if value, err = work(m); err == nil {
		m.measure(value)
	}
	return value, err
}
