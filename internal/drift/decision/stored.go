package decision

import (
	"slices"

	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/pkg/result"
)

// Of returns the recorded decision that covers all of an entry's differences, or nil.
// A record's checksums may be of values that were shown when it was made, and are withheld today.
func Of(recorded config.DecisionIndex, entry *drift.Entry) *result.Decision {
	record := recorded.Find(entry.Address)
	if record == nil {
		return nil
	}
	change := entry.Change
	change.Attributes = slices.Clone(entry.Attributes)
	for i := range change.Attributes {
		if form, found := recordedForm(record, entry, i); found {
			change.Attributes[i] = form
		}
	}
	if !record.Covers(&change) {
		return nil
	}
	return new(record.Decision)
}

// recordedForm returns the form of an entry's attribute whose checksum a record has. It may be unmasked.
func recordedForm(record *config.Decision, entry *drift.Entry, attribute int) (result.AttributeChange, bool) {
	if len(record.Values) > 0 && !entry.Attributes[attribute].Unknown {
		for form := range entry.StoredForms(attribute) {
			if slices.Contains(record.Values, checksum(form)) {
				return form, true
			}
		}
	}
	return result.AttributeChange{}, false
}

func checksum(attribute result.AttributeChange) string {
	return config.Fingerprints(&result.Change{Attributes: []result.AttributeChange{attribute}})[0]
}

// withMaskedValues returns a record to write again, in which the checksums of the entries' withheld values are of their masks.
func withMaskedValues(record *config.Decision, entries []drift.Entry) *config.Decision {
	masked := *record
	masked.Values = slices.Clone(record.Values)
	for n := range entries {
		entry := &entries[n]
		if entry.Address != record.Address {
			continue
		}
		for i, today := range entry.Attributes {
			if form, found := recordedForm(&masked, entry, i); found {
				masked.Values[slices.Index(masked.Values, checksum(form))] = checksum(today)
			}
		}
	}
	masked.Values = sortedSet(masked.Values)
	return &masked
}
