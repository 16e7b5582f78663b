package hclfile

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/text/phrase"
)

// maxDepth bounds the height of a syntax tree. The parser and the evaluator
// recurse without a limit, and a stack overflow cannot be recovered from.
const maxDepth = 2000

var tooDeep = phrase.New("hcl.too-deep", "is nested deeper than the limit of %d", maxDepth)

const tooDeepFix = "split the expression into simpler ones"

// maxNumber bounds the length of a number, which takes the square of that to parse.
const maxNumber = 2000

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
	// empty is set until the bracket's first token.
	empty bool
}

// pastLimit returns the first place where brackets and chained operators pass maxDepth, or a number maxNumber.
func pastLimit(source []byte) *Problem { return (&scanner{source: source}).pastLimit() }

func (s *scanner) pastLimit() *Problem {
	problem := func(token []byte, reason phrase.Phrase, fix string) *Problem {
		return &Problem{1 + bytes.Count(s.source[:s.at-len(token)], []byte("\n")), reason, fix}
	}
	stack := []level{{closer: hclsyntax.TokenNil, endsAtNewline: true}}
	for kind, token := s.next(); kind != hclsyntax.TokenEOF; kind, token = s.next() {
		top := &stack[len(stack)-1]
		if top.empty && kind != hclsyntax.TokenNewline {
			top.empty, top.endsAtNewline = false, top.endsAtNewline && string(token) != "for"
		}
		switch kind {
		case top.closer:
			stack = stack[:max(len(stack)-1, 1)]
		case hclsyntax.TokenComma:
			top.operators = 0
		case hclsyntax.TokenNewline:
			if top.endsAtNewline {
				top.operators = 0
			}
		case hclsyntax.TokenNumberLit:
			if len(token) > maxNumber {
				return problem(token, phrase.New("hcl.long-number", "has a number of more than %d digits", maxNumber), "put it in quotes")
			}
		case hclsyntax.TokenOBrack, hclsyntax.TokenTemplateControl, hclsyntax.TokenDot, hclsyntax.TokenQuestion,
			hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			top.operators++
		}
		depth := top.base + top.operators
		if depth > maxDepth {
			return problem(token, tooDeep, tooDeepFix)
		}
		if closer, opens := closers[kind]; opens {
			stack = append(stack, level{closer: closer, base: depth + 1, endsAtNewline: kind == hclsyntax.TokenOBrace, empty: true})
		}
	}
	return nil
}

// WithinLimits reports whether HCL's own lexer and parser can be given some code.
func WithinLimits(source []byte) bool { return len(source) <= MaxSize && pastLimit(source) == nil }

// templatePastLimit is [pastLimit] for the inside of a string, which it reads as a heredoc that no line ends.
func templatePastLimit(text string) *Problem {
	s := &scanner{source: []byte("\n" + text), at: 1}
	s.enter(hclsyntax.TokenOHeredoc, []byte("\n"))
	return s.pastLimit()
}

// tooDeepInJSON returns the offset of the first value inside more than maxDepth brackets, or -1.
func tooDeepInJSON(valid []byte) int {
	depth, inString := 0, false
	for i := 0; i < len(valid); i++ {
		switch c := valid[i]; {
		case inString && c == '\\':
			i++
		case inString:
			inString = c != '"'
		case c <= ' ':
		case c == ']' || c == '}':
			depth--
		case depth > maxDepth:
			return i
		case c == '[' || c == '{':
			depth++
		case c == '"':
			inString = true
		}
	}
	return -1
}
