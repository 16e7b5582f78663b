package handover

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/report/saved"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/textedit"
	"github.com/takeover/takeover/pkg/result"
)

// Stored files may hold values that were shown when they were written, and are withheld today.

// MatchMasked gives each value of a baseline that is still in a plan the form that it has today, so that
// [CompareDrift] finds it. entryOf returns the entry behind one of doc's changes, or nil.
func MatchMasked(doc, baseline *result.Document, masker *secrets.Masker, entryOf func(*result.Change) *drift.Entry) {
	respell(baseline, doc)
	before := map[changeKey]result.Change{}
	for _, c := range baseline.Changes {
		before[changeKeyOf(c)] = c
	}
	for n := range doc.Changes {
		today := &doc.Changes[n]
		old, entry := before[changeKeyOf(*today)], entryOf(today)
		if entry == nil || len(old.Attributes) == 0 {
			continue
		}
		for i, attribute := range today.Attributes {
			if has(old, attribute) {
				continue
			}
			for form := range entry.StoredForms(i) {
				masked := drift.MaskStored(masker, form)
				at := slices.IndexFunc(old.Attributes, func(a result.AttributeChange) bool { return same(a, form) || same(a, masked) })
				if at >= 0 {
					old.Attributes[at] = attribute
					break
				}
			}
		}
	}
}

// MaskChanges masks changes from a baseline in place, and reports whether that changed any.
func MaskChanges(changes []result.Change, masker *secrets.Masker) (changed bool) {
	for _, c := range changes {
		for i, stored := range c.Attributes {
			c.Attributes[i] = drift.MaskStored(masker, stored)
			changed = changed || !same(stored, c.Attributes[i])
		}
	}
	return changed
}

// MaskBaselines rewrites each baseline that holds a value which is withheld today, and returns their names.
func MaskBaselines(dir string, masker *secrets.Masker) (names []string, err error) {
	err = textedit.Update(dir, func() (files []textedit.File, _ error) {
		names = nil
		for _, name := range []string{Baseline, DriftBaseline} {
			before, doc, unusable := readSaved(dir, name)
			if unusable != nil || doc.Drift == nil {
				continue // Whatever compares with a baseline reports one that cannot be read.
			}
			if !MaskChanges(slices.Concat(doc.Changes, doc.Drift.Ignored, doc.Drift.Noise, doc.Drift.Fixed), masker) {
				continue
			}
			after, err := encode(doc)
			if err != nil {
				return nil, err
			}
			names, files = append(names, name), append(files, textedit.File{Path: name, Before: before, After: after})
		}
		return files, nil
	})
	if err != nil {
		return nil, fmt.Errorf("masking values in the baselines: %w", err)
	}
	return names, nil
}

// MaskLine returns the mask of the lines that the report keeps from earlier audits.
func MaskLine(masker *secrets.Masker) func(string) string {
	return func(line string) string {
		return saved.MapPlanValues(masker.Redact(line), func(path, value string) string {
			// A value that was cut short, and a rule written as a phrase, are not JSON.
			isJSON := json.Valid([]byte(value))
			if !isJSON {
				value = secrets.Quote(value)
			}
			value = string(drift.MaskStored(masker, result.AttributeChange{Path: path, Cloud: json.RawMessage(value)}).Cloud)
			if !isJSON {
				value = strings.ReplaceAll(tfstate.ValueOf(value).Text(), "\n", " ")
			}
			return value
		})
	}
}
