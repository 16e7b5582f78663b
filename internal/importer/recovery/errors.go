package recovery

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/plan/tfrun"
)

// quoting is where a summary may repeat a value, which need not be one that the mask knows.
var quoting = regexp.MustCompile(`(?s)"(\\.|[^"\\])*"|\(.*\)|(: |, got |\n).*`)

// describe words an error by its place and the start of its summary. Its detail is never shown.
func (s *search) describe(d tfrun.Diagnostic) string {
	text := strings.TrimSpace(quoting.ReplaceAllString(s.Masker.Redact(d.Summary), "…"))
	text = s.Masker.Prose(text)
	switch {
	case d.File != "" && d.File != blocksFile:
		text = fmt.Sprintf("%s:%d: %s", d.File, d.Line, text)
	case d.Address != "":
		text = d.Address + ": " + text
	}
	return s.Masker.Redact(text)
}

func (s *search) describeAll(errors []tfrun.Diagnostic) (texts []string) {
	for _, d := range errors {
		texts = append(texts, s.describe(d))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
