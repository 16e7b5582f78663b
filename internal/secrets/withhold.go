package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// mostLayers bounds the encodings that are undone to see whether a text is harmless.
const mostLayers = 4

// syntax is how a free-form text is written, which decides where the value after a name ends.
type syntax int

const (
	// script is a shell script, a file of settings, or a single value.
	script syntax = iota
	prose
	// source is HCL or JSON, where a word outside quotes is never a value.
	source
)

// freeText masks a free-form text.
type freeText struct {
	*Masker
	syntax syntax
	// name is the nearest name above the text, if there is one.
	name   string
	layers int
}

// span is a part of a text, in bytes.
type span struct{ start, end int }

// mask keeps the number of lines. It masks known secrets first, so that no later step leaves a part of one.
func (t freeText) mask(text string) string {
	text = t.redactLines(text)
	switch {
	case t.showValues:
		return mapLines(text, NewSearcher().maskFound)
	// Most values are one word or number, which has no parts to search.
	case strings.ContainsFunc(text, func(r rune) bool { return r > 'z' || classOf(byte(r)) == other }):
		text = mapLines(maskSpans(text, namedValueSpans(text, t.syntax)), NewSearcher().maskFound)
	}
	return maskSpans(text, t.unknownTokens(text))
}

// redactLines is Redact, but a secret of several lines leaves a mask on each.
func (m *Masker) redactLines(text string) string {
	masked := m.Redact(text)
	if strings.Count(masked, "\n") == strings.Count(text, "\n") {
		return masked
	}
	var out []string
	lines := strings.Split(text, "\n")
	for line := range strings.SplitSeq(masked, "\n") {
		out = append(out, line)
		used := min(1, len(lines))
		for used < len(lines) && line != lines[0] && m.Redact(strings.Join(lines[:used], "\n")) != line {
			used, out = used+1, append(out, mask)
			if used > mostSecretLines {
				return strings.Repeat(mask+"\n", strings.Count(text, "\n")) + mask
			}
		}
		lines = lines[used:]
	}
	return strings.Join(out, "\n")
}

// mostSecretLines bounds the search for the end of one secret.
const mostSecretLines = 500

// maskFound masks what the search for secrets finds in a line.
func (s *Searcher) maskFound(line string) string {
	s.found = s.found[:0]
	s.text(line, valueContext{})
	s.keepLoose()
	for _, f := range s.found {
		switch value := f.Value.Reveal(); {
		case strings.Contains(value, mask), !strings.Contains(line, value):
		case strings.Count(line, value) == 1 || IsDistinctive(value):
			line = strings.ReplaceAll(line, value, mask)
		default:
			// To mask a common word wherever it stands would tell which word it is.
			return maskLine(line)
		}
	}
	return line
}

// maskLine masks all of a line but its indentation.
func maskLine(line string) string { return line[:indentOf(line)] + mask }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func mapLines(text string, change func(string) string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = change(line)
	}
	return strings.Join(lines, "\n")
}

// maskSpans puts one mask in the place of spans that touch or overlap.
func maskSpans(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := -1
	for _, s := range spans {
		if s.start > done {
			out.WriteString(text[max(done, 0):s.start] + mask)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

// base64OrPEM finds base64 that may be wrapped, and the keys and certificates that are made to be published.
var base64OrPEM = regexp.MustCompile(`(?:[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{12})?\r?\n[ \t]*)*[A-Za-z0-9+/]{24,}=*` +
	`(?:\r?\n[ \t]*[A-Za-z0-9+/]{1,23}=+)?|` +
	`-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY|PGP PUBLIC KEY BLOCK)-----[\w\s+/=\\:.]+-----END [A-Z ]+-----`)

// unknownTokens returns the parts of a text that are not plainly harmless.
func (t freeText) unknownTokens(text string) (unknown []span) {
	done, name := 0, t.name
	judgeUpTo := func(end int) {
		for line := range strings.Lines(text[done:end]) {
			for _, s := range unknownInLine(name, line) {
				unknown = append(unknown, span{done + s.start, done + s.end})
			}
			done, name = done+len(line), ""
		}
	}
	if hasLongWord(text) {
		for _, at := range base64OrPEM.FindAllStringIndex(text, -1) {
			if found := text[at[0]:at[1]]; found[0] == '-' || t.isHarmlessBase64(found) {
				judgeUpTo(at[0])
				done = at[1]
			}
		}
	}
	judgeUpTo(len(text))
	return unknown
}

func (t freeText) isHarmlessBase64(text string) bool {
	plain, ok := decodedScript(strings.Join(strings.Fields(text), ""))
	inner := freeText{Masker: t.Masker, layers: t.layers + 1}
	return ok && inner.layers <= mostLayers && inner.mask(plain) == plain
}

// decodedScript returns the script or the file that base64 holds, gzipped or not.
// A single line does not count: it is as likely a password, or a user and a password.
func decodedScript(text string) (string, bool) {
	var s Searcher
	plain, ok := s.decode(strings.TrimSpace(text))
	trimmed := strings.TrimSpace(plain)
	isScript := strings.Contains(trimmed, "\n") || strings.IndexAny(trimmed, "#<{") == 0 || strings.Count(trimmed, " ") > 3
	return plain, ok && !s.tooDeep && isScript
}
