package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/pkg/result"
)

// number writes a count with thousands separators.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func counted(title string, n int) string {
	if n == 0 {
		return title
	}
	return title + " (" + number(n) + ")"
}

func figure(n int) page.Text { return page.Words(number(n)) }

func say(format string, args ...any) []page.Block {
	return []page.Block{page.Paragraph(page.Wordsf(format, args...))}
}

// when returns text only if a condition holds.
func when(condition bool, text page.Text) page.Text {
	if condition {
		return text
	}
	return nil
}

func either(text, otherwise page.Text) page.Text {
	if len(text) == 0 {
		return otherwise
	}
	return text
}

func bracketed(text page.Text) page.Text {
	return when(len(text) > 0, slices.Concat(page.Words("("), text, page.Words(")")))
}

func severity(s result.Severity) page.Text {
	text := page.Words(string(s))
	switch s {
	case result.Critical, result.High:
		return text.In(page.Bad)
	case result.Medium:
		return text.In(page.Warn)
	}
	return text
}

func position(file string, line int) page.Text {
	if file != "" && line > 0 {
		file += ":" + strconv.Itoa(line)
	}
	return page.Literal(file)
}

func date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}

// dated gives a date with its age. Ages count calendar days, so that two runs
// on one day agree.
func (v view) dated(t time.Time) page.Text {
	const day = 24 * time.Hour
	if t.IsZero() || v.GeneratedAt.IsZero() {
		return page.Words(date(t))
	}
	days := int(v.GeneratedAt.Truncate(day).Sub(t.Truncate(day)) / day)
	if days < 0 {
		return page.Words(date(t))
	}
	return page.Wordsf("%s (%s)", date(t), plural(days, "day"))
}

// advice returns a labelled sentence, and the lines to paste that may follow it.
func advice(label, text string) []page.Block {
	sentence, code, _ := strings.Cut(text, "\n")
	var blocks []page.Block
	if text != "" {
		blocks = append(blocks, page.Paragraph(page.Join(" ", page.Words(label).In(page.Strong),
			page.Words(strings.TrimSpace(sentence)))))
	}
	if strings.TrimSpace(code) != "" {
		blocks = append(blocks, page.Code(code))
	}
	return blocks
}

// account names a row's account if it is not the one that the report is about.
func (v view) account(id string) page.Text {
	return when(id != v.Scope.Account, page.Literal(id))
}
