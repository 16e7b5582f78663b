package secrets

import (
	"regexp"
	"slices"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// jsonText finds each string of compact JSON, with its key if it has one.
var jsonText = regexp.MustCompile(`(?:"((?:[^"\\]|\\.)*)":)?"((?:[^"\\]|\\.)*)"`)

// InDefault reports whether a variable's default, in JSON, holds a secret or what may be one.
func InDefault(name, json string) bool {
	found, whole := NewSearcher().Search(&tfstate.State{Outputs: []tfstate.Output{{Name: name, Value: tfstate.ValueOf(json)}}})
	return len(found) > 0 || !whole || slices.ContainsFunc(jsonText.FindAllStringSubmatch(json, -1), func(match []string) bool {
		return Suspect(name, match[2]) || Suspect(match[1], match[2])
	})
}
