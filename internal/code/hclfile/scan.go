package hclfile

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// scanner splits HCL into tokens as HCL's lexer does, as far as nesting goes, but one at a time.
// The lexer returns them all at once, which takes a hundred bytes for each and several times that on the way.
type scanner struct {
	source []byte
	at     int
	// open holds the braces, strings and heredocs around the next token.
	open []opening
}

type opening struct {
	kind hclsyntax.TokenType
	// marker ends a heredoc.
	marker []byte
}

var pairs = map[string]hclsyntax.TokenType{
	"==": hclsyntax.TokenEqualOp, "!=": hclsyntax.TokenNotEqual, "<=": hclsyntax.TokenLessThanEq,
	">=": hclsyntax.TokenGreaterThanEq, "&&": hclsyntax.TokenAnd, "||": hclsyntax.TokenOr, "=>": hclsyntax.TokenFatArrow,
}

// next returns a token and its text. It skips spaces, comments and the plain text of strings.
func (s *scanner) next() (hclsyntax.TokenType, []byte) {
	for s.at < len(s.source) {
		var kind hclsyntax.TokenType
		var length int
		switch rest := s.source[s.at:]; s.inside() {
		case hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc:
			kind, length = s.text(rest)
		default:
			kind, length = s.code(rest)
		}
		s.at += length
		if kind != hclsyntax.TokenNil {
			return kind, s.source[s.at-length : s.at]
		}
	}
	return hclsyntax.TokenEOF, nil
}

func (s *scanner) inside() hclsyntax.TokenType {
	if len(s.open) == 0 {
		return hclsyntax.TokenNil
	}
	return s.open[len(s.open)-1].kind
}

func (s *scanner) enter(kind hclsyntax.TokenType, marker []byte) hclsyntax.TokenType {
	s.open = append(s.open, opening{kind, marker})
	return kind
}

func (s *scanner) leave(kind hclsyntax.TokenType) hclsyntax.TokenType {
	s.open = s.open[:max(len(s.open)-1, 0)]
	return kind
}

func starts(rest []byte, prefix string) bool { return bytes.HasPrefix(rest, []byte(prefix)) }

// text returns the kind and length of the next token in a string or heredoc. Plain text has no kind.
func (s *scanner) text(rest []byte) (hclsyntax.TokenType, int) {
	quoted := s.inside() == hclsyntax.TokenOQuote
	if !quoted && s.source[s.at-1] == '\n' {
		line, _, ends := bytes.Cut(rest, []byte("\n"))
		if ends && bytes.Equal(bytes.TrimSpace(line), s.open[len(s.open)-1].marker) {
			return s.leave(hclsyntax.TokenCHeredoc), len(line)
		}
	}
	switch {
	case starts(rest, "$${"), starts(rest, "%%{"):
		return hclsyntax.TokenNil, 3
	case starts(rest, "${"):
		return s.enter(hclsyntax.TokenTemplateInterp, nil), 2
	case starts(rest, "%{"):
		return s.enter(hclsyntax.TokenTemplateControl, nil), 2
	case quoted && rest[0] == '"':
		return s.leave(hclsyntax.TokenCQuote), 1
	case quoted && rest[0] == '\\':
		return hclsyntax.TokenNil, min(2, len(rest))
	}
	return hclsyntax.TokenNil, 1
}

// code returns the kind and length of the next token outside a string. What is skipped has no kind.
func (s *scanner) code(rest []byte) (hclsyntax.TokenType, int) {
	switch c := rest[0]; {
	case c == ' ' || c == '\t' || c == '\r':
		return hclsyntax.TokenNil, 1
	case isDigit(c):
		return hclsyntax.TokenNumberLit, numberLength(rest)
	case isLetter(c):
		return hclsyntax.TokenIdent, nameLength(rest)
	case c == '"':
		return s.enter(hclsyntax.TokenOQuote, nil), 1
	case c == '{':
		return s.enter(hclsyntax.TokenOBrace, nil), 1
	case c == '}' && (s.inside() == hclsyntax.TokenOBrace || len(s.open) == 0):
		return s.leave(hclsyntax.TokenCBrace), 1
	case c == '}':
		return s.leave(hclsyntax.TokenTemplateSeqEnd), 1
	case starts(rest, "~}"):
		return s.leave(hclsyntax.TokenTemplateSeqEnd), 2
	case c == '#' || starts(rest, "//"):
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return hclsyntax.TokenNil, len(line)
	case starts(rest, "..."):
		return hclsyntax.TokenEllipsis, 3
	case starts(rest, "/*"):
		if end := bytes.Index(rest[2:], []byte("*/")); end >= 0 {
			return hclsyntax.TokenNil, end + 4
		}
	case starts(rest, "<<"):
		name := bytes.TrimPrefix(rest[2:], []byte("-"))
		marker := name[:nameLength(name)]
		after := bytes.TrimPrefix(name[len(marker):], []byte("\r"))
		if len(marker) > 0 && isLetter(marker[0]) && starts(after, "\n") {
			return s.enter(hclsyntax.TokenOHeredoc, marker), len(rest) - len(after) + 1
		}
	}
	if kind, ok := pairs[string(rest[:min(2, len(rest))])]; ok {
		return kind, 2
	}
	return hclsyntax.TokenType(rest[0]), 1 // The type of any other token is its character.
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

func nameLength(rest []byte) (length int) {
	for length < len(rest) && (isLetter(rest[length]) || isDigit(rest[length]) || rest[length] == '-') {
		length++
	}
	return length
}

// numberLength reads digits, points and exponents, up to the last digit.
func numberLength(rest []byte) (length int) {
	for i := 0; i < len(rest); i++ {
		if rest[i]|0x20 == 'e' {
			i++
			if i < len(rest) && (rest[i] == '+' || rest[i] == '-') {
				i++
			}
		} else if rest[i] == '.' {
			continue
		}
		if i >= len(rest) || !isDigit(rest[i]) {
			break
		}
		length = i + 1
	}
	return length
}
