package triage

import (
	"slices"

	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/pkg/result"
)

// Entries finds the entry behind each change of a document, by the attributes that the two share.
type Entries map[*result.AttributeChange]*drift.Entry

// EntriesOf indexes the entries of the units that [Run] returned.
func EntriesOf(units []*Unit) Entries {
	all := Entries{}
	for _, u := range units {
		for _, entries := range [][]drift.Entry{u.Changes, u.Ignored, u.Noise} {
			for i := range entries {
				if len(entries[i].Attributes) > 0 {
					all[&entries[i].Attributes[0]] = &entries[i]
				}
			}
		}
	}
	return all
}

// Of returns nil for a change without attributes.
func (all Entries) Of(change *result.Change) *drift.Entry {
	if len(change.Attributes) == 0 {
		return nil
	}
	return all[&change.Attributes[0]]
}

// Reveal returns a copy of a document for --show-values, whose changes have their withheld values.
// masker has the secrets of every root, since one root's secret may stand in another's values.
func (all Entries) Reveal(doc *result.Document, masker *secrets.Masker) *result.Document {
	if doc.Drift == nil {
		return doc
	}
	reveal := func(changes []result.Change) []result.Change {
		changes = slices.Clone(changes)
		for i := range changes {
			if entry := all.Of(&changes[i]); entry != nil {
				changes[i].Attributes = entry.Revealed(masker)
			}
		}
		return changes
	}
	shown, summary := *doc, *doc.Drift
	shown.Changes, shown.Drift = reveal(doc.Changes), &summary
	summary.Ignored, summary.Noise = reveal(summary.Ignored), reveal(summary.Noise)
	return &shown
}

// MaskerOf returns a masker with the secrets of a survey's states and of all its plans.
func MaskerOf(states *secrets.Masker, units []*Unit) *secrets.Masker {
	maskers := []*secrets.Masker{states}
	for _, u := range units {
		maskers = append(maskers, u.Masker)
	}
	return secrets.Join(maskers...)
}
