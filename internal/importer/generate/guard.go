package generate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

const guardMessage = "This plan would send a placeholder to AWS. Put the real value in its place first."

// guard has the postcondition watch a value that holds a placeholder. decode names the function that shows it, if any.
// ignore_changes does not apply when a resource is created or replaced, nor to a block that has moved.
func (w *writer) guard(m member, at argumentPath, decode string) {
	expression := "self." + string(hclwrite.TokensForTraversal(at.path).Bytes())
	if at.set != "" || at.ordered {
		expression = "self." + strings.ReplaceAll(m.path, ".", "[*].")
	}
	if decode != "" {
		expression = decode + "(" + expression + ")"
	}
	// A key or a block may be removed later, and null cannot be decoded.
	if strings.ContainsAny(strings.ReplaceAll(expression, "[*]", ""), "[(") {
		expression = "try(" + expression + ", null)"
	}
	if !slices.Contains(w.guarded, expression) {
		w.guarded = append(w.guarded, expression)
	}
}

// postcondition fails each plan whose result holds a placeholder. Terraform checks it while it plans.
func (w *writer) postcondition() *hclwrite.Block {
	var values []hclwrite.Tokens
	for _, expression := range w.guarded {
		values = append(values, token(hclsyntax.TokenIdent, expression))
	}
	watched := values[0]
	if len(values) > 1 {
		watched = list(values, lineWidth/2)
	}
	holds := hclwrite.TokensForFunctionCall("strcontains", hclwrite.TokensForFunctionCall("jsonencode", watched), quoted(placeholder))
	block := hclwrite.NewBlock("postcondition", nil)
	block.Body().SetAttributeRaw("condition", sequence(token(hclsyntax.TokenBang, "!"), holds))
	block.Body().SetAttributeRaw("error_message", quoted(guardMessage))
	return block
}
