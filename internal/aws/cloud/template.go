package cloud

import (
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// Template spells a key from attributes, as in "{role}/{policy_arn}".
//
// A field is a dotted path, or several with commas of which the first that is
// set counts; "=text" among them stands for that text. Filters follow after
// bars: last (what follows the last slash), tail (the last colon) and lower.
// An unset field makes the whole result empty, unless it ends in "=".
type Template string

// Spell fills in the template.
func (t Template) Spell(attributes tfstate.Value) string {
	var out strings.Builder
	for rest := string(t); rest != ""; {
		literal, after, hasField := strings.Cut(rest, "{")
		out.WriteString(literal)
		if !hasField {
			break
		}
		var field string
		field, rest, _ = strings.Cut(after, "}")
		text, ok := spellField(field, attributes)
		if !ok {
			return ""
		}
		out.WriteString(text)
	}
	return out.String()
}

func spellField(field string, attributes tfstate.Value) (text string, ok bool) {
	paths, filters, _ := strings.Cut(field, "|")
	for path := range strings.SplitSeq(paths, ",") {
		text, ok = strings.CutPrefix(path, "=")
		if !ok {
			text = attributes.At(path).Text()
			ok = text != ""
		}
		if ok {
			break
		}
	}
	for filter := range strings.SplitSeq(filters, "|") {
		switch filter {
		case "":
		case "last":
			text = After(text, "/")
		case "tail":
			text = After(text, ":")
		case "lower":
			text = strings.ToLower(text)
		default:
			panic("unknown template filter " + filter)
		}
	}
	return text, ok
}

// After returns what follows the last separator, or all of a text that has none.
func After(text, separator string) string {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[i+len(separator):]
	}
	return text
}
