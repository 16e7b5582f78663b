package drift

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// mostChoices bounds the secrets of one attribute for which each mix of masked and shown is tried.
const mostChoices = 8

// storedMasking masks as the first release did: a text with a known secret as a whole, and any other not at all.
// That release knew fewer secrets, so it may have shown any of those that are known today.
type storedMasking struct {
	// shown has a bit for each secret, in order, that is left unmasked.
	shown, count int
}

func (s *storedMasking) masksNext() bool {
	s.count++
	return s.shown>>(s.count-1)&1 == 0
}

func (s *storedMasking) text(at secrets.Place, text string) string {
	if (at.Taints(text) || at.Suspects(text)) && s.masksNext() {
		return mask
	}
	return text
}

// StoredForms yields the forms that a baseline or a decision's checksum may have of one of the entry's
// attributes, today's first. The others are not masked: they are for comparing, and must not be shown or saved.
func (e *Entry) StoredForms(attribute int) iter.Seq[result.AttributeChange] {
	return func(yield func(result.AttributeChange) bool) {
		today := e.Attributes[attribute]
		if !yield(today) || !today.Masked || attribute >= len(e.deltas) {
			return
		}
		form := func(shown int) (result.AttributeChange, int) {
			d := display{stored: &storedMasking{shown: shown}}
			change := d.show(e.masker, &e.deltas[attribute])
			return change, d.stored.count
		}
		allMasked, count := form(0)
		if !yield(allMasked) {
			return
		}
		for shown := 1; shown < 1<<min(count, mostChoices); shown++ {
			if mixed, _ := form(shown); !yield(mixed) {
				return
			}
		}
		if count > mostChoices {
			allShown, _ := form(-1)
			yield(allShown)
		}
	}
}

// MaskStored masks an attribute from a baseline, which may have been saved when less was withheld.
func MaskStored(masker *secrets.Masker, stored result.AttributeChange) result.AttributeChange {
	at := masker.Resource("")
	for step := range strings.SplitSeq(stored.Path, ".") {
		at = at.Field(step)
	}
	side := func(raw json.RawMessage) json.RawMessage {
		changed := false
		masked := at.Replace(tfstate.ValueOf(string(raw)), func(at secrets.Place, text string, isKey bool) string {
			shown := masker.Redact(text)
			if !isKey && !slices.Contains([]string{afterApply, mask}, text) {
				shown = at.Mask(text)
			}
			changed = changed || shown != text
			return shown
		})
		if !changed {
			return raw
		}
		stored.Masked = true
		return json.RawMessage(masked)
	}
	stored.Code, stored.Cloud = side(stored.Code), side(stored.Cloud)
	return stored
}
