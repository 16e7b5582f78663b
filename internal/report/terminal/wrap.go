package terminal

import (
	"math"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/takeover/takeover/internal/report/page"
)

const (
	unlimited = math.MaxInt32
	cyan      = "36"
	reset     = "\x1b[0m"
	ellipsis  = "..."
)

var colors = map[page.Tone]string{page.Faint: "2", page.Strong: "1", page.Good: "32", page.Warn: "33", page.Bad: "1;31"}

func (s Screen) paint(text, color string) string {
	if !s.Color || color == "" || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + reset
}

// columnsOf counts the columns of painted text. Most is ASCII, which needs no tables.
func columnsOf(text string) int {
	columns, painting := 0, false
	for _, b := range []byte(text) {
		switch {
		case b > '~':
			return twwidth.Width(text)
		case b == reset[0] || painting:
			painting = b != 'm'
		default:
			columns++
		}
	}
	return columns
}

// word is painted text that is never broken.
type word struct {
	text  string
	width int
}

func (s Screen) words(text page.Text) []word {
	var words []word
	open := false
	for _, span := range text {
		pieces := []string{span.String()}
		switch span.Kind {
		case page.KindWords, page.KindName:
			pieces = strings.Split(span.String(), " ")
		case page.KindQuoted:
			pieces[0] = "`" + pieces[0] + "`"
		}
		for i, piece := range pieces {
			open = open && i == 0
			if piece == "" {
				continue
			}
			if !open {
				words, open = append(words, word{}), true
			}
			last := &words[len(words)-1]
			last.text += s.paint(piece, colors[span.Tone])
			last.width += columnsOf(piece)
		}
	}
	return words
}

// wrap fills lines of the given width. A longer word gets a line of its own.
func wrap(words []word, width int) []string {
	var lines []string
	for len(words) > 0 {
		n := fitting(words, width)
		lines, words = append(lines, join(words[:n])), words[n:]
	}
	return lines
}

// clip drops the words that would run past a number of lines, and says that it did.
func clip(words []word, width, lines int) []word {
	if lines == 0 {
		return words
	}
	kept := 0
	for range lines - 1 {
		kept += fitting(words[kept:], width)
	}
	if kept+fitting(words[kept:], width) == len(words) {
		return words
	}
	kept += fitting(words[kept:], width-len(ellipsis))
	last := words[kept-1]
	return append(words[:kept-1:kept-1], word{last.text + ellipsis, last.width + len(ellipsis)})
}

// fitting counts the words that go on the next line: at least one, if there is any.
func fitting(words []word, width int) int {
	used := -1
	for i, w := range words {
		if used += 1 + w.width; used > width && i > 0 {
			return i
		}
	}
	return len(words)
}

func join(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

// measure returns the width of words on one line, and that of the longest.
func measure(words []word) (line, longest int) {
	for _, w := range words {
		line, longest = line+w.width, max(longest, w.width)
	}
	return line + max(len(words)-1, 0), longest
}
