package terragrunt

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/code/eval"
	"github.com/takeover/takeover/internal/text/phrase"
)

// function returns one of Terragrunt's own functions. One that is not known here gives an unknown value, and is never run.
func (c *call) function(e *hclsyntax.FunctionCallExpr) eval.Function {
	at := phrase.New("terragrunt.call", "%s at %s", e.Name, c.position(e))
	if body := c.builtin(e.Name, at); body != nil {
		return withPlainArguments(body)
	}
	why := unknown(phrase.New("terragrunt.not-evaluated", "%s is not evaluated", at))
	if e.Name == "run_cmd" {
		why = unknown(phrase.New("terragrunt.never-run", "%s is never run", at))
	}
	return func([]cty.Value) (cty.Value, error) { return why, nil }
}

// withPlainArguments makes a function whose arguments are known and unmarked by the time that it runs.
func withPlainArguments(body eval.Function) eval.Function {
	return func(args []cty.Value) (cty.Value, error) {
		all, marks := cty.TupleVal(args).UnmarkDeep()
		if slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.IsKnown() }) {
			return cty.DynamicVal.WithMarks(marks), nil
		}
		value, err := body(all.AsValueSlice())
		if err != nil {
			return cty.NilVal, err
		}
		return value.WithMarks(marks), nil
	}
}
