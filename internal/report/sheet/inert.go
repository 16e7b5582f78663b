package sheet

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/takeover/takeover/internal/report/page"
)

// signs start a formula, the full-width ones in East Asian locales.
const signs = "=+-@＝＋－＠"

var (
	// numeric is what a spreadsheet takes for a number, and wholeNumber the part of that which it shows unchanged.
	numeric     = regexp.MustCompile(`^ *(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *$`)
	wholeNumber = regexp.MustCompile(`^(0|[1-9]\d{0,10})$`)
)

// inert puts an apostrophe before text that a spreadsheet would run as a formula or round as a number.
// Tabs, carriage returns and other hidden characters are written as escapes.
func inert(text string) string {
	if text == "" {
		return ""
	}
	if text[0] <= '9' && numeric.MatchString(text) && !wholeNumber.MatchString(text) {
		return "'" + text
	}
	var out strings.Builder
	out.Grow(len(text))
	for i, line := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		if i > 0 {
			out.WriteByte('\n')
		}
		// Where lists are split at semicolons, a cell starts after each of those and each line break, quoted or not.
		for part := range strings.SplitAfterSeq(page.Clean(line), ";") {
			if startsFormula(part) {
				out.WriteByte('\'')
			}
			out.WriteString(part)
		}
	}
	return out.String()
}

func startsFormula(text string) bool {
	for _, r := range text {
		if r != '"' && !unicode.IsSpace(r) {
			return strings.ContainsRune(signs, r)
		}
	}
	return false
}
