package infrastate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/report/marker"
	"github.com/takeover/takeover/internal/report/reach"
	"github.com/takeover/takeover/internal/report/saved"
	"github.com/takeover/takeover/internal/report/view"
	"github.com/takeover/takeover/pkg/result"
)

const (
	recordStart = "<!-- audit "
	recordEnd   = " -->"
)

// record says when an audit ran and how much it read. The file holds it as a comment.
type record struct {
	Date string `json:"date,omitempty"`
	reach.Reach
}

func recordOf(doc *result.Document, part string) record {
	r := record{doc.GeneratedAt.UTC().Format(time.DateOnly), reach.Of(doc)}
	if part == view.PlanPart {
		r.Found = nil
	}
	return r
}

// holdsRecord reports whether a part has a record. The overview's is also that of the parts written with it.
func holdsRecord(part string) bool { return part == view.OverviewPart || part == view.PlanPart }

// recordFor returns the record of the audit that wrote a part.
func recordFor(file *marker.File, part string) record {
	if !holdsRecord(part) {
		part = view.OverviewPart
	}
	if r, ok := parseRecord(file.Lines(part)); ok {
		return r
	}
	var r record
	r.Date, r.Reach = saved.ReachOfReport(file.Lines(part), file.Lines("takeover"), part == view.OverviewPart)
	// A check of which the text says nothing counts as having run, so that a part is kept rather than lost.
	for _, checks := range sources {
		for _, check := range checks {
			r.Outcomes[check] = cmp.Or(r.Outcomes[check], result.Partial)
		}
	}
	return r
}

// line returns the comment, in printable ASCII. No name can end it, since JSON escapes ">".
func (r record) line() string {
	text, _ := json.Marshal(r) // It holds only texts, numbers and switches.
	var line strings.Builder
	for _, unit := range utf16.Encode([]rune(iamkey.Shorten(string(text)))) {
		if unit <= '~' {
			line.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	return recordStart + line.String() + recordEnd
}

func isRecord(line string) bool { return strings.HasPrefix(line, recordStart+"{") }

// unlessRecord returns a line, or nothing in place of a record.
func unlessRecord(line string) string {
	if isRecord(line) {
		return ""
	}
	return line
}

// recordLine returns the first record among a part's lines, or nothing.
func recordLine(lines []string) string {
	if i := slices.IndexFunc(lines, isRecord); i >= 0 {
		return strings.TrimSpace(lines[i])
	}
	return ""
}

func parseRecord(lines []string) (record, bool) {
	var r record
	text := strings.TrimSuffix(strings.TrimPrefix(recordLine(lines), recordStart), recordEnd)
	if json.Unmarshal([]byte(text), &r) != nil {
		return record{}, false
	}
	slices.Sort(r.Unread)
	return r, true
}
