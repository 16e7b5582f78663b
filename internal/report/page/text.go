package page

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is one line of content. This package's constructors are the only way to
// fill one, so no writer meets a control character.
type Text []Span

// Span is a run of text of one kind.
type Span struct {
	text string
	Kind Kind
	Tone Tone
}

func (s Span) String() string { return s.text }

// Kind says how a span may be broken and set.
type Kind int

// The kinds of span.
const (
	// KindWords is prose.
	KindWords Kind = iota
	// KindName is a label that somebody chose: set as code, but free to wrap.
	KindName
	// KindLiteral is an ID, path or address: set as code and never broken.
	KindLiteral
	// KindQuoted is a literal that stood between backticks in a sentence.
	KindQuoted
)

// Tone is the emphasis of a span. No meaning may rest on it alone.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Faint
	Strong
	Good
	Warn
	Bad
)

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

// Words returns prose, in which what stands between backticks is a literal.
func Words(prose string) Text {
	prose = oneLine.Replace(prose)
	var text Text
	for {
		before, rest, _ := strings.Cut(prose, "`")
		quoted, after, closed := strings.Cut(rest, "`")
		// A backtick within a word is part of a name, not a quote.
		opens := before == "" || strings.HasSuffix(before, " ") || strings.HasSuffix(before, " (")
		if !opens || !closed || strings.TrimSpace(quoted) == "" {
			return append(text, span(prose, KindWords)...)
		}
		text, prose = slices.Concat(text, span(before, KindWords), span(quoted, KindQuoted)), after
	}
}

// Wordsf returns formatted prose.
func Wordsf(format string, args ...any) Text { return Words(fmt.Sprintf(format, args...)) }

// Name returns a label that somebody chose.
func Name(name string) Text { return span(name, KindName) }

// Literal returns an ID, path or address.
func Literal(literal string) Text { return span(literal, KindLiteral) }

func span(text string, kind Kind) Text {
	if text == "" {
		return nil
	}
	return Text{{text: Clean(text), Kind: kind}}
}

// In returns the text in another tone.
func (t Text) In(tone Tone) Text {
	t = slices.Clone(t)
	for i := range t {
		t[i].Tone = tone
	}
	return t
}

// Join puts a separator between those parts that are not empty.
func Join(separator string, parts ...Text) Text {
	var text Text
	for _, part := range parts {
		if len(text) > 0 && len(part) > 0 {
			text = append(text, span(separator, KindWords)...)
		}
		text = append(text, part...)
	}
	return text
}

// Labelled returns a label and its value, or nothing if there is no value.
func Labelled(label string, value Text) Text {
	if len(value) == 0 {
		return nil
	}
	return Join(" ", Words(label), value)
}

// Lines returns the code's lines, safe to show.
func (c Code) Lines() []string {
	lines := strings.Split(strings.Trim(string(c), "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "  "))
	}
	return lines
}

// Hidden reports whether a character could move the cursor, reorder a line or
// hide in it. The two joiners pass, since scripts and emoji need them.
func Hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r != '\u200c' && r != '\u200d' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Clean spells out hidden characters as escapes, and replaces bytes that are not UTF-8.
func Clean(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, Hidden) {
		return text
	}
	var clean strings.Builder
	for _, r := range text {
		if Hidden(r) {
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}
