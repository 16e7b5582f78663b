package audit

import (
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

// A weak password that is part of a name is not masked there. An accept block may still have "(secret)" in its place,
// or an ID that was made from that spelling. So rows are also looked up as masked copies, which are never shown.

// withNamesMasked returns copies of a document's findings, secrets and gaps, in the same order and with the IDs of
// that spelling. It returns nil if no name holds a password.
func (fin *finisher) withNamesMasked(doc *result.Document) *result.Document {
	if fin.maskNames == nil {
		return nil
	}
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = fin.maskNames(*text)
		}
	}
	masked := &result.Document{Findings: slices.Clone(doc.Findings), Secrets: slices.Clone(doc.Secrets), Gaps: slices.Clone(doc.Gaps)}
	for i := range masked.Findings {
		mask(&masked.Findings[i].Subject, &masked.Findings[i].State)
	}
	for i := range masked.Secrets {
		s := &masked.Secrets[i]
		mask(&s.Address, &s.Attribute, &s.File, &s.State)
	}
	for i := range masked.Gaps {
		g := &masked.Gaps[i]
		mask(&g.Identity.Scope, &g.State, &g.Identity.Reason)
	}
	identify(masked)
	return masked
}
