package report

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/takeover/takeover/internal/access/iamkey"
	"github.com/takeover/takeover/internal/render/markdown"
	"github.com/takeover/takeover/internal/render/marker"
	"github.com/takeover/takeover/internal/render/view"
	"github.com/takeover/takeover/pkg/result"
)

// partBytes keeps the six parts that can grow, and some notes, within the 512 KB that GitHub renders.
const partBytes = 72 << 10

// openState returns the file and the takeover date.
func openState(doc *result.Document, existing []byte) (*marker.File, time.Time, error) {
	if doc == nil {
		return nil, time.Time{}, errNoDocument
	}
	if doc.GeneratedAt.IsZero() {
		return nil, time.Time{}, errors.New("cannot date INFRA-STATE.md: the document's GeneratedAt is not set")
	}
	file, err := marker.Open(existing)
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("cannot update INFRA-STATE.md: %w", err)
	}
	since, known := file.Since()
	if !known {
		since = doc.GeneratedAt.UTC()
	}
	return file, since, nil
}

// stateParts shortens the lists of each part until it fits.
func stateParts(doc *result.Document, since time.Time, keptPlan bool) (parts []marker.Part) {
	for _, part := range view.Handover(doc, since, keptPlan) {
		body := markdown.Render(part.Blocks(0))
		for halvings := 1; len(body) > partBytes && halvings <= view.MaxHalvings; halvings++ {
			body = markdown.Render(part.Blocks(halvings))
		}
		parts = append(parts, marker.Part{Name: part.Name, Body: iamkey.Shorten(body)})
	}
	return parts
}

// InfraStateCopy returns the generated parts alone, with no markers. It takes
// only the takeover date from the existing file.
func InfraStateCopy(doc *result.Document, existing []byte) ([]byte, error) {
	_, since, err := openState(doc, existing)
	if err != nil {
		return nil, err
	}
	var bodies []string
	for _, part := range stateParts(doc, since, false) {
		bodies = append(bodies, part.Body)
	}
	return []byte(strings.Join(bodies, "\n")), nil
}

// OutdatedParts names the parts of INFRA-STATE.md that are absent or that [InfraState] would
// change. People's text, ages, last-use dates and the audit's own date do not count.
func OutdatedParts(doc *result.Document, existing []byte) ([]string, error) {
	file, since, err := openState(doc, existing)
	if err != nil {
		return nil, err
	}
	names := file.Outdated(stateParts(doc, since, file.Has(view.PlanPart)), timeless)
	// A checkout need not hold the baseline.
	return slices.DeleteFunc(names, func(name string) bool { return name == view.ProgressPart && doc.Progress == nil && file.Has(name) }), nil
}

const day = `\d{4}-\d\d-\d\d`

var (
	ownDate = regexp.MustCompile(`(Audited on|Last audit:|As planned on|Takeover date:|--until)[ =*]+` + day)
	// Committing the file must not outdate it.
	passing = regexp.MustCompile(`last used on ` + day + `|never used|[\d,]+ commits?`)
	keyRow  = regexp.MustCompile(`(\| *(?:in)?active *\| *` + day + `)[^|]*\|[^|]*\|`)
)

// timeless takes out of a line what the passing of time alone changes.
func timeless(line string) string {
	line = ownDate.ReplaceAllString(strings.ReplaceAll(line, `\`, ""), "$1")
	return keyRow.ReplaceAllString(passing.ReplaceAllString(line, ""), "$1")
}
