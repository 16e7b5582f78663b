package drift

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/pkg/result"
)

const (
	mask       = secrets.Mask
	afterApply = "(known after apply)"
	// The limits of what is shown of a string, in characters, and of a list or object, in members and bytes.
	longestText, mostMembers, longestValue = 300, 50, 4000
)

// display writes the values of one attribute, masked.
type display struct {
	// showValues is for --show-values.
	showValues bool
	// stored, if set, replaces the masking by that of [Entry.StoredForms].
	stored *storedMasking
	masked bool
	// from is the character at which long strings start to be shown.
	from int
	// room is how many more bytes of the value are shown.
	room int
}

func (d *display) show(masker *secrets.Masker, change *delta) result.AttributeChange {
	at, secret, within := change.at.masking, change.at.marks, change.Within
	if d.showValues {
		at = at.ShowingValues()
	}
	// The parts of a secret document would not be known for copies of it.
	if masker.HoldsMarkedDocument(change.texts.code.Text()) || masker.HoldsMarkedDocument(change.texts.cloud.Text()) {
		secret, within = &marks{all: true}, nil
	}
	path := d.path(at, slices.Concat(change.at.shown, within))
	if code, cloud := change.shown.code.Text(), change.shown.cloud.Text(); max(len(code), len(cloud)) > longestText {
		if d.stored == nil {
			code, cloud = at.Mask(code), at.Mask(cloud)
		}
		d.from = startOfDifference(code, cloud)
	}
	side := func(held, unknown value) json.RawMessage {
		if unknown.Bool() {
			return json.RawMessage("null")
		}
		d.room = longestValue
		return json.RawMessage(d.value(at, held, unknown, secret, change.Element, 0))
	}
	code, cloud := side(change.shown.code, change.shown.unknown), side(change.shown.cloud, value{})
	return result.AttributeChange{Path: path, Code: code, Cloud: cloud, Cause: change.cause, Unknown: change.unknown, Masked: d.masked}
}

// startOfDifference returns the position just before two texts differ, or before their first mask if they are equal.
func startOfDifference(code, cloud string) (from int) {
	if code == cloud {
		code, _, _ = strings.Cut(code, mask)
	}
	a, b := []rune(code), []rune(cloud)
	for from < min(len(a), len(b)) && a[from] == b[from] {
		from++
	}
	return max(0, from-longestText/5)
}

func (d *display) path(at secrets.Place, steps []string) string {
	shown := slices.Clone(steps)
	for i := 1; i < len(shown); i++ {
		shown[i] = d.key(at, shown[i])
	}
	return strings.Join(shown, ".")
}

func (d *display) key(at secrets.Place, name string) string {
	if at.HoldsMarked(name) || (at.Taints(name) && (d.stored == nil || d.stored.masksNext())) {
		d.masked = true
		return mask
	}
	return cut(name, 0)
}

// text masks a string or a number.
func (d *display) text(at secrets.Place, text string) (shown string) {
	switch {
	case at.HoldsMarked(text):
		shown = mask
	case d.stored != nil:
		shown = d.stored.text(at, text)
	default:
		shown = at.Mask(text)
	}
	d.masked = d.masked || shown != text
	return shown
}

// skip records whether a part that is too long to show would be masked, since decide must not copy it then.
func (d *display) skip(at secrets.Place, v value) {
	if d.stored != nil {
		return
	}
	at.Replace(v, func(at secrets.Place, text string, isKey bool) string {
		if isKey {
			return d.key(at, text)
		}
		return d.text(at, text)
	})
}

// value spells a value as JSON. With trim, it leaves out the fields that are empty.
func (d *display) value(at secrets.Place, v, unknown value, secret *marks, trim bool, depth int) string {
	switch {
	case unknown.Bool():
		return secrets.Quote(afterApply)
	case v.IsNull():
		return "null"
	case v.IsEmpty() && !hasUnknown(unknown):
		return v.JSON()[:1] + v.JSON()[len(v.JSON())-1:]
	case secret.whole(), depth > maxDepth:
	case v.IsObject():
		return d.object(at, v, unknown, secret, trim, depth)
	case v.IsList():
		list, mirrors := v.List(), unknown.List()
		var parts []string
		for i, element := range list {
			if i == mostMembers || d.room < 0 {
				d.skip(at, v)
				parts = append(parts, secrets.Quote("… "+strconv.Itoa(len(list)-i)+" more"))
				break
			}
			parts = append(parts, d.value(at.Element(list, i), element, nth(mirrors, i), secret, trim, depth+1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case secret == nil: // Marks below a string mean that the other side has another shape.
		return d.scalar(at, v)
	}
	d.masked = true
	return secrets.Quote(mask)
}

func (d *display) scalar(at secrets.Place, v value) string {
	text, shown := d.text(at, v.Text()), v.JSON()
	if v.IsString() || text != v.Text() {
		shown = secrets.Quote(cut(text, d.from))
	}
	if text != mask {
		d.room -= len(shown)
	}
	return shown
}

func (d *display) object(at secrets.Place, v, unknown value, secret *marks, trim bool, depth int) string {
	values, mirrors := fields(v), fields(unknown)
	var parts []string
	written := map[string]bool{}
	for _, name := range names(values, mirrors) {
		field := values[name]
		if !hasUnknown(mirrors[name]) && (field.JSON() == "" || (trim && isBlank(name, field))) {
			continue
		}
		if len(parts) == mostMembers || d.room < 0 {
			d.skip(at, v)
			parts = append(parts, `"…":"more"`)
			break
		}
		key := d.key(at, name)
		if written[key] {
			key += " " + strconv.Itoa(len(parts))
		}
		written[key], d.room = true, d.room-len(key)
		shown := d.value(at.Field(name, v), field, mirrors[name], secret.field(name), trim && name != "Condition", depth+1)
		parts = append(parts, secrets.Quote(key)+":"+shown)
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// Revealed returns the entry's attributes for --show-values: with the withheld values, and with known secrets masked.
// An attribute stays as it is if it would show a secret that others knows.
func (e *Entry) Revealed(others *secrets.Masker) []result.AttributeChange {
	attributes := slices.Clone(e.Attributes)
	for i := range e.deltas {
		shown := (&display{showValues: true}).show(e.masker, &e.deltas[i])
		if both := string(shown.Code) + " " + string(shown.Cloud); others.Redact(both) == both {
			attributes[i].Code, attributes[i].Cloud, attributes[i].Masked = shown.Code, shown.Cloud, shown.Masked
		}
	}
	return attributes
}

// isBlank reports whether a field is empty. false is a value, except for a rule's self.
func isBlank(name string, v value) bool { return v.IsEmpty() || (name == "self" && v.IsZero()) }

func cut(text string, from int) string {
	if len(text) <= longestText {
		return text
	}
	runes, before, after := []rune(text), "", ""
	from = min(from, len(runes))
	if from > 0 {
		runes, before = runes[from:], "…"
	}
	if len(runes) > longestText {
		runes, after = runes[:longestText], "…"
	}
	return before + string(runes) + after
}
