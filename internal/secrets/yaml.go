package secrets

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// maxYAML bounds what is parsed as YAML. Longer text is searched line by line.
const maxYAML = 1 << 20

var yamlStart = regexp.MustCompile(`^(?:[ \t]*(?:#.*|---)?\r?\n)*[ \t]*(?:- )?"?[\w./-]+"?:\s`)

// yaml searches a text as YAML documents, and reports whether that is what it was.
func (s *Searcher) yaml(text string, around valueContext) bool {
	if len(text) > maxYAML || !strings.Contains(text, "\n") || !yamlStart.MatchString(text) {
		return false
	}
	var documents []string
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return false
		}
		documents = append(documents, string(appendJSON(nil, &node)))
	}
	whole := strings.Join(documents, ",")
	if len(documents) != 1 {
		whole = "[" + whole + "]"
	}
	around.encoded, around.marks = true, nil
	s.value(tfstate.ValueOf(whole), around)
	// A secret that was commented out is still there to read.
	for line := range strings.Lines(text) {
		if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "#"); ok {
			s.embedded(comment, valueContext{layers: around.layers})
		}
	}
	return true
}

// appendJSON spells a node as JSON with every scalar a string. It follows
// aliases only to short scalars, so that the result cannot balloon.
func appendJSON(out []byte, node *yaml.Node) []byte {
	const longestAlias = 256
	switch {
	case node.Kind == yaml.DocumentNode && len(node.Content) == 1:
		return appendJSON(out, node.Content[0])
	case node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode && len(node.Alias.Value) <= longestAlias:
		return appendJSON(out, node.Alias)
	// A tag such as CloudFormation's !Ref makes the scalar a reference.
	case node.Kind == yaml.ScalarNode && node.Tag != "!!null" && (strings.HasPrefix(node.Tag, "!!") || node.Tag == "!Sub"):
		return appendString(out, node.Value)
	case node.Kind == yaml.SequenceNode:
		out = append(out, '[')
		for i, element := range node.Content {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, element)
		}
		return append(out, ']')
	case node.Kind == yaml.MappingNode:
		out = append(out, '{')
		for i := 0; i+1 < len(node.Content); i += 2 {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(append(appendString(out, node.Content[i].Value), ':'), node.Content[i+1])
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(out, quoted...)
}
