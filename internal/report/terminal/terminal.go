// Package terminal writes a page as text for a terminal or a pipe.
package terminal

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/report/page"
)

// Screen is what a page is written for.
type Screen struct {
	// Width is in columns; with 0, nothing is wrapped.
	Width int
	Color bool
}

const (
	step = "  "
	// proseWidth keeps sentences readable on a very wide screen.
	proseWidth = 110
)

// Render returns the page's text.
func (s Screen) Render(blocks []page.Block) string {
	lines := s.blocks(blocks, "")
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// blocks sets top-level blocks apart with empty lines, and nested ones close.
func (s Screen) blocks(blocks []page.Block, indent string) []string {
	var lines []string
	spaced := false
	for _, block := range blocks {
		next := s.block(block, indent)
		if len(next) == 0 {
			continue
		}
		heading, isHeading := block.(page.Heading)
		_, isCode := block.(page.Code)
		if len(lines) > 0 && (isHeading || (spaced && !isCode)) {
			lines = append(lines, "")
		}
		lines = append(lines, next...)
		spaced = indent == "" && (!isHeading || heading.Level == 1)
	}
	return lines
}

func (s Screen) block(block page.Block, indent string) []string {
	switch b := block.(type) {
	case page.Heading:
		text := b.Text
		if b.Level == 2 {
			text = "== " + text + " =="
		}
		return s.prose(page.Words(text).In(page.Strong), indent, indent)
	case page.Paragraph:
		return s.prose(page.Text(b), indent, indent)
	case page.Notice:
		return s.prose(page.Text(b).In(page.Warn), indent, indent)
	case page.List:
		var lines []string
		for _, entry := range b {
			lines = append(lines, s.prose(entry, indent+"- ", indent+step)...)
		}
		return lines
	case page.Code:
		return s.code(b, indent+step)
	case page.Item:
		return slices.Concat(s.prose(b.Title, indent, indent+step), s.blocks(b.Body, indent+step))
	case page.Fold:
		return s.blocks(b.Body, indent)
	case page.Table:
		return s.table(b.Compact(), indent)
	}
	return nil
}

func (s Screen) code(code page.Code, indent string) []string {
	// A here-document ends only at a word in the first column.
	if strings.Contains(string(code), "<<") {
		indent = ""
	}
	lines := code.Lines()
	for i, line := range lines {
		if line != "" {
			lines[i] = indent + s.paint(line, cyan)
		}
	}
	return lines
}

// prose wraps text after a prefix for its first line and another for the rest.
func (s Screen) prose(text page.Text, first, rest string) []string {
	return prefixed(wrap(s.words(text), min(s.room(rest), s.proseLimit())), first, rest)
}

func (s Screen) proseLimit() int {
	if s.Width <= 0 {
		return unlimited
	}
	return proseWidth
}

// room is the width that is left after an indent.
func (s Screen) room(indent string) int {
	if s.Width <= 0 {
		return unlimited
	}
	return s.Width - len(indent)
}

func prefixed(lines []string, first, rest string) []string {
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}
