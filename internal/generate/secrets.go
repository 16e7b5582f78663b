package generate

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/takeover/takeover/internal/tfstate"
)

// placeholder stands where a value is secret, or cannot be read. An apply never sends it, since the argument is ignored.
const placeholder = "TAKEOVER_PLACEHOLDER"

func (d *draft) taints(path, text string) bool {
	return text != "" && (d.batch.sieve.Taints(d.index, topOf(path), text) || d.batch.redact(text) != text)
}

// isSecret is true for an argument that is secret as a whole. Maps, lists and JSON are sifted part by part.
func (d *draft) isSecret(m member, value tfstate.Value) bool {
	if value.IsZero() {
		return false
	}
	if d.isMarked(m) {
		return true
	}
	if _, ok := value.Document(); ok && !d.verbatim[m.path] {
		return false
	}
	return d.taints(m.path, value.Text()) || d.verbatim[m.path] && d.batch.sieve.Holds(d.index, topOf(m.path))
}

// isMarked follows the schema, but for a plain parameter, whose value the provider marks whatever its type.
func (d *draft) isMarked(m member) bool {
	kind := d.values.Get("type").Text()
	return m.attribute.Sensitive && (d.Type != "aws_ssm_parameter" || kind != "String" && kind != "StringList")
}

// withhold leaves a secret out, in such a way that no plan blanks it.
func (w *writer) withhold(m member, at place, value tfstate.Value) hclwrite.Tokens {
	needed := m.required() || w.kept[m.setting(value)]
	if needed || !m.attribute.Computed {
		w.ignore(at, secret)
	}
	switch {
	case !needed:
		return nil
	case value.IsList():
		return hclwrite.TokensForTuple([]hclwrite.Tokens{quoted(placeholder)})
	case value.IsObject():
		return hclwrite.TokensForObject(nil)
	}
	return quoted(placeholder)
}

// holdsSecret reports whether the import puts a secret in the state, be it in an argument or a computed attribute.
func (d *draft) holdsSecret() (holds bool) {
	for name, value := range d.values.Fields() {
		a := d.schema.Attributes[name]
		holds = holds || d.batch.sieve.Holds(d.index, name) || a != nil && isSet(value) && d.isMarked(member{attribute: a})
	}
	visit(d.schema, "", d.values, func(m member, value tfstate.Value) {
		holds = holds || m.attribute != nil && (d.isSecret(m, value) || isSuspect(m.path, m.name, value.Text()))
		for key, field := range value.Fields() {
			holds = holds || isSuspect(m.path, key, field.Text())
		}
	})
	return holds
}

// writeOnlyNotes tell of the secrets that could be kept out of the state from now on.
func (d *draft) writeOnlyNotes() (notes []string) {
	for _, m := range members(d.schema, "") {
		twin, isWriteOnly := strings.CutSuffix(m.name, "_wo")
		plain, _ := lookup(d.schema, twin)
		switch {
		case !isWriteOnly || plain.attribute == nil || !d.isMarked(plain):
		case isSet(d.values.Get(twin)):
			notes = append(notes, "To keep "+twin+" out of the state, rotate it after the import, and give the new one to "+m.name+".")
		case d.values.Get("master_user_secret").IsZero():
			notes = append(notes, "AWS does not return "+twin+", and an apply leaves it as it is. To manage it, use "+m.name+".")
		}
	}
	return notes
}
