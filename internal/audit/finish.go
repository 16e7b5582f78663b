package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

// finish orders the findings and gives rows their IDs. It runs after redact, so that no ID is a hash of a secret.
func finish(doc *result.Document) {
	slices.SortStableFunc(doc.Findings, func(a, b result.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.Subject, b.Subject))
	})
	identify(doc)
}

func identify(doc *result.Document) {
	ids := identifiers{}
	for i := range doc.Findings {
		f := &doc.Findings[i]
		f.ID = ids.next(f.Repository+"finding", f.Rule, f.Subject, f.State)
	}
	for i := range doc.Secrets {
		s := &doc.Secrets[i]
		s.ID = ids.next(s.Repository+"secret", string(s.Source), s.State, s.File, s.Commit, s.Address, s.Attribute)
	}
	for i := range doc.Gaps {
		doc.Gaps[i].ID = ids.gap(&doc.Gaps[i])
	}
}

func (seen identifiers) gap(g *result.Gap) string {
	// The cause counts, so that accepting one does not accept another; its figures do not.
	return seen.next(g.Repository+"gap", g.Identity.Scope, g.Account, g.Region, g.State, withoutFigures(g.Identity.Reason))
}

var figures = strings.NewReplacer("0", "", "1", "", "2", "", "3", "", "4", "", "5", "", "6", "", "7", "", "8", "", "9", "", "s ", " ")

// withoutFigures drops the digits of a text, and the plurals that follow from them.
func withoutFigures(text string) string { return figures.Replace(text + " ") }

// identifiers makes IDs from what a row is about, numbering the rare rows that are about the same.
type identifiers map[string]int

func (seen identifiers) next(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	id := hex.EncodeToString(sum[:6])
	if seen[id]++; seen[id] > 1 {
		return id + "-" + strconv.Itoa(seen[id])
	}
	return id
}
