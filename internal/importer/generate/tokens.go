package generate

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// lineWidth is the room for a list or an object on one line, indentation aside.
const lineWidth = 100

func token(kind hclsyntax.TokenType, text string) hclwrite.Tokens {
	return hclwrite.Tokens{{Type: kind, Bytes: []byte(text)}}
}

func sequence(parts ...hclwrite.Tokens) hclwrite.Tokens { return slices.Concat(parts...) }

func quoted(text string) hclwrite.Tokens { return hclwrite.TokensForValue(cty.StringVal(text)) }

// comment wraps a text that has no line ends.
func comment(text string) (tokens hclwrite.Tokens) {
	line := "#"
	for word := range strings.FieldsSeq(text) {
		if line != "#" && len(line)+len(word) > lineWidth+10 {
			tokens, line = append(tokens, token(hclsyntax.TokenComment, line+"\n")...), "#"
		}
		line += " " + word
	}
	return append(tokens, token(hclsyntax.TokenComment, line+"\n")...)
}

func traversal(names ...string) hcl.Traversal {
	steps := hcl.Traversal{hcl.TraverseRoot{Name: names[0]}}
	for _, name := range names[1:] {
		steps = append(steps, hcl.TraverseAttr{Name: name})
	}
	return steps
}

// interpolated is a reference with text after it.
func interpolated(reference hcl.Traversal, rest string) hclwrite.Tokens {
	text := quoted(rest)
	return sequence(text[:1], token(hclsyntax.TokenTemplateInterp, "${"),
		hclwrite.TokensForTraversal(reference), token(hclsyntax.TokenTemplateSeqEnd, "}"), text[1:])
}

// heredoc returns nil for a text that would not read back the same.
func heredoc(text string) hclwrite.Tokens {
	if strings.Count(text, "\n") < 2 || !strings.HasSuffix(text, "\n") ||
		strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }) {
		return nil
	}
	escaped := strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text)
	tokens := sequence(token(hclsyntax.TokenOHeredoc, "<<EOT\n"),
		token(hclsyntax.TokenStringLit, escaped), token(hclsyntax.TokenCHeredoc, "EOT"))
	expr, problems := hclsyntax.ParseExpression(append(tokens.Bytes(), '\n'), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil
	}
	if value, problems := expr.Value(nil); problems.HasErrors() || !value.RawEquals(cty.StringVal(text)) {
		return nil
	}
	return tokens
}

// key quotes what is no identifier, and what HCL would read as a keyword.
func key(name string) hclwrite.Tokens {
	if hclsyntax.ValidIdentifier(name) && !slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return hclwrite.TokensForIdentifier(name)
	}
	return quoted(name)
}

func fits(items []hclwrite.Tokens, room int) bool {
	for _, item := range items {
		text := item.Bytes()
		room -= len(text) + 4
		if room < 0 || bytes.ContainsRune(text, '\n') {
			return false
		}
	}
	return true
}

func list(items []hclwrite.Tokens, room int) hclwrite.Tokens {
	if len(items) < 2 || fits(items, room) {
		return hclwrite.TokensForTuple(items)
	}
	newline := token(hclsyntax.TokenNewline, "\n")
	tokens := sequence(token(hclsyntax.TokenOBrack, "["), newline)
	for _, item := range items {
		tokens = append(tokens, sequence(item, token(hclsyntax.TokenComma, ","), newline)...)
	}
	return append(tokens, token(hclsyntax.TokenCBrack, "]")...)
}

func object(fields []hclwrite.ObjectAttrTokens, room int) hclwrite.Tokens {
	var items []hclwrite.Tokens
	for _, field := range fields {
		items = append(items, sequence(field.Name, token(hclsyntax.TokenEqual, "="), field.Value))
	}
	if len(items) > 3 || !fits(items, room) {
		return hclwrite.TokensForObject(fields)
	}
	tokens := token(hclsyntax.TokenOBrace, "{")
	for i, item := range items {
		if i > 0 {
			tokens = append(tokens, token(hclsyntax.TokenComma, ",")...)
		}
		tokens = append(tokens, item...)
	}
	return append(tokens, token(hclsyntax.TokenCBrace, "}")...)
}
