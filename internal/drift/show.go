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
	mask       = "(secret)"
	afterApply = "(known after apply)"
	// The limits of what is shown of a string, in characters, and of a list or object, in members and bytes.
	longestText, mostMembers, longestValue = 300, 50, 4000
)

func quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + text + `"`
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// display writes the values of one attribute, masked.
type display struct {
	*vault
	of        *subject
	attribute string
	// name is the key of the value that is being written.
	name   string
	masked bool
	// from is the character at which long strings start to be shown.
	from int
	// room is how many more bytes of the value are shown.
	room int
}

func (v *vault) show(s *subject, d *delta) result.AttributeChange {
	out := display{vault: v, of: s, attribute: d.Path[0]}
	secret, within := d.at.marks, d.Within
	// The parts of a secret document would not be known for copies of it.
	if v.holdsCopy(d.texts.code.Text(), isDocument) || v.holdsCopy(d.texts.cloud.Text(), isDocument) {
		secret, within = &marks{all: true}, nil
	}
	steps := slices.Concat(d.at.shown, within)
	path := out.path(steps)
	if code, cloud := d.shown.code.Text(), d.shown.cloud.Text(); max(len(code), len(cloud)) > longestText {
		// Two long texts are shown from just before where they part.
		a, b := []rune(code), []rune(cloud)
		for out.from < min(len(a), len(b)) && a[out.from] == b[out.from] {
			out.from++
		}
		out.from = max(0, out.from-longestText/5)
	}
	side := func(held, unknown value) json.RawMessage {
		if unknown.Bool() {
			return json.RawMessage("null")
		}
		out.room, out.name = longestValue, steps[len(steps)-1]
		return json.RawMessage(out.value(held, unknown, secret, d.Element, 0))
	}
	code, cloud := side(d.shown.code, d.shown.unknown), side(d.shown.cloud, value{})
	return result.AttributeChange{Path: path, Code: code, Cloud: cloud, Cause: d.cause, Unknown: d.unknown, Masked: out.masked}
}

func (d *display) path(steps []string) string {
	shown := slices.Clone(steps)
	for i := 1; i < len(shown); i++ {
		shown[i] = d.key(shown[i])
	}
	return strings.Join(shown, ".")
}

func (d *display) key(name string) string {
	if d.taints(d.of, d.attribute, name) {
		d.masked = true
		return mask
	}
	return cut(name, 0)
}

// value spells a value as JSON. With trim, it leaves out the fields that are empty.
func (d *display) value(v, unknown value, secret *marks, trim bool, depth int) string {
	switch {
	case unknown.Bool():
		return quote(afterApply)
	case v.IsNull():
		return "null"
	case v.IsEmpty() && !hasUnknown(unknown):
		return v.JSON()[:1] + v.JSON()[len(v.JSON())-1:]
	case secret.whole(), depth > maxDepth:
	case v.IsObject():
		return d.object(v, unknown, secret, trim, depth)
	case v.IsList():
		list, mirrors := v.List(), unknown.List()
		var parts []string
		for i, element := range list {
			if i == mostMembers || d.room < 0 {
				parts = append(parts, quote("… "+strconv.Itoa(len(list)-i)+" more"))
				break
			}
			parts = append(parts, d.value(element, nth(mirrors, i), secret, trim, depth+1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case secret != nil, d.taints(d.of, d.attribute, v.Text()), secrets.Suspect(d.name, v.Text()):
		// Marks below a string mean that the other side has another shape.
	case v.IsString():
		text := quote(cut(v.Text(), d.from))
		d.room -= len(text)
		return text
	default:
		d.room -= len(v.JSON())
		return v.JSON()
	}
	d.masked = true
	return quote(mask)
}

func (d *display) object(v, unknown value, secret *marks, trim bool, depth int) string {
	values, mirrors := fields(v), fields(unknown)
	var parts []string
	written := map[string]bool{}
	for _, name := range names(values, mirrors) {
		field := values[name]
		if !hasUnknown(mirrors[name]) && (field.JSON() == "" || trim && isBlank(name, field)) {
			continue
		}
		if len(parts) == mostMembers || d.room < 0 {
			parts = append(parts, `"…":"more"`)
			break
		}
		key := d.key(name)
		if written[key] {
			key += " " + strconv.Itoa(len(parts))
		}
		written[key], d.room, d.name = true, d.room-len(key), name
		parts = append(parts, quote(key)+":"+d.value(field, mirrors[name], secret.field(name), trim && name != "Condition", depth+1))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// isBlank keeps false, which is the point of many a block, but for a rule's self.
func isBlank(name string, v value) bool { return v.IsEmpty() || name == "self" && v.IsZero() }

func cut(text string, from int) string {
	if len(text) <= longestText {
		return text
	}
	runes, before, after := []rune(text), "", ""
	if from = min(from, len(runes)); from > 0 {
		runes, before = runes[from:], "…"
	}
	if len(runes) > longestText {
		runes, after = runes[:longestText], "…"
	}
	return before + string(runes) + after
}
