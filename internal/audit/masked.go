package audit

import (
	"cmp"
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

// A weak password that is part of a name is not masked there. An accept block may still have "(secret)" in its place,
// or an ID that was made from that spelling. So rows are also looked up as masked copies, which are never shown.

// withNamesMasked returns copies of a document's findings, secrets and gaps, in the same order and with the IDs of
// that spelling. It returns nil if no name holds a password.
func (r *readings) withNamesMasked(doc *result.Document) *result.Document {
	if r.maskNames == nil {
		return nil
	}
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = r.maskNames(*text)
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

// acceptGaps applies the recorded reasons to gaps, under either spelling.
func (r *readings) acceptGaps(doc *result.Document) {
	masked := r.withNamesMasked(&result.Document{Gaps: doc.Gaps})
	r.lookUpGaps(doc)
	if masked == nil {
		return
	}
	r.lookUpGaps(masked)
	for i := range doc.Gaps {
		doc.Gaps[i].Accepted = cmp.Or(doc.Gaps[i].Accepted, masked.Gaps[i].Accepted)
	}
}
