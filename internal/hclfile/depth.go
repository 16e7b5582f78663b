package hclfile

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxDepth bounds the height of a syntax tree. The parser and the evaluator
// recurse without a limit, and a stack overflow cannot be recovered from.
const maxDepth = 2000

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// level is an open bracket.
type level struct {
	closer hclsyntax.TokenType
	// base is the depth just inside the bracket. Operators add to it until their expression ends.
	base, operators int
	endsAtNewline   bool
}

// tooDeep returns the line on which brackets and chained operators pass maxDepth, or 0.
func tooDeep(source []byte) int {
	if punctuation(source) <= maxDepth {
		return 0 // Most files are spared a second scan.
	}
	tokens, _ := hclsyntax.LexConfig(source, "", hcl.InitialPos)
	stack := []level{{closer: hclsyntax.TokenNil, endsAtNewline: true}}
	for i, token := range tokens {
		top := &stack[len(stack)-1]
		switch token.Type {
		case top.closer:
			stack = stack[:max(len(stack)-1, 1)]
		case hclsyntax.TokenComma:
			top.operators = 0
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if top.endsAtNewline && token.Bytes[len(token.Bytes)-1] == '\n' {
				top.operators = 0
			}
		case hclsyntax.TokenOBrack, hclsyntax.TokenTemplateControl, hclsyntax.TokenDot, hclsyntax.TokenQuestion,
			hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			top.operators++
		}
		depth := top.base + top.operators
		if depth > maxDepth {
			return token.Range.Start.Line
		}
		if closer, opens := closers[token.Type]; opens {
			isBody := token.Type == hclsyntax.TokenOBrace && !startsFor(tokens[i+1:])
			stack = append(stack, level{closer: closer, base: depth + 1, endsAtNewline: isBody})
		}
	}
	return 0
}

func startsFor(tokens hclsyntax.Tokens) bool {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes) == "for"
		}
	}
	return false
}

// punctuation counts the bytes that could deepen a tree.
func punctuation(source []byte) (count int) {
	for _, b := range source {
		switch b {
		case '(', '[', '{', '.', '?', '!', '-', '+', '*', '/', '%', '&', '|', '=', '<', '>':
			count++
		}
	}
	return count
}
