package eval

import (
	"bytes"
	"encoding/json"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// DecodeJSON returns the value that JSON spells, however long it is.
// The error is [ErrTooLarge] if it nests too deep or has a huge number.
func DecodeJSON(data []byte) (cty.Value, error) {
	if !json.Valid(data) {
		return cty.DynamicVal, ErrInvalid
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decodeNext(decoder, 0)
}

// decodeNext reads one value of valid JSON. cty's decoder would read it again at each level.
func decodeNext(decoder *json.Decoder, depth int) (cty.Value, error) {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case nil:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case bool:
		return cty.BoolVal(token), nil
	case string:
		return cty.StringVal(token), nil
	case json.Number:
		return converted(cty.StringVal(string(token)), cty.Number)
	}
	if depth >= maxDepth {
		return cty.DynamicVal, ErrTooLarge
	}
	isObject := token == json.Delim('{')
	var elements []cty.Value // In an object, each name and then its value.
	for decoder.More() {
		element, err := decodeNext(decoder, depth+1)
		if err != nil {
			return cty.DynamicVal, err
		}
		elements = append(elements, element)
	}
	_, _ = decoder.Token()
	if !isObject {
		return cty.TupleVal(elements), nil
	}
	attributes := map[string]cty.Value{}
	for i := 0; i < len(elements); i += 2 {
		attributes[elements[i].AsString()] = elements[i+1]
	}
	return cty.ObjectVal(attributes), nil
}

func jsondecode(s []string) (cty.Value, error) {
	if tooManyParts(s[0], ",[{") {
		return cty.NilVal, ErrTooLarge
	}
	return DecodeJSON([]byte(s[0]))
}

// tooManyParts reports whether a text has more of the characters that start a part than a value may have parts.
func tooManyParts(text, starts string) bool {
	parts := 0
	for _, start := range starts {
		parts += strings.Count(text, string(start))
	}
	return parts > MaxSize/PartSize
}

// yamldecode measures the document first, since Terraform's decoder follows aliases and nesting without a limit.
func yamldecode(s []string) (cty.Value, error) {
	if tooManyParts(s[0], ",[{\n") {
		return cty.NilVal, ErrTooLarge
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(s[0]), &document) != nil {
		return cty.DynamicVal, nil //nolint:nilerr // Terraform's decoder may accept what this one does not.
	}
	var total size
	total.addYAML(&document, 0)
	if total.tooLarge() {
		return cty.NilVal, ErrTooLarge
	}
	return ctyyaml.Standard.Unmarshal([]byte(s[0]), cty.DynamicPseudoType)
}

func (s *size) addYAML(node *yaml.Node, depth int) {
	s.addPart(depth)
	s.bytes += len(node.Value)
	mayBeNumber := node.Style == 0 || node.Style&yaml.TaggedStyle != 0
	if mayBeNumber && digits(node.Value) > maxDigits {
		s.bytes += MaxSize
	}
	if node.Alias != nil && !s.tooLarge() {
		s.addYAML(node.Alias, depth+1)
	}
	for _, child := range node.Content {
		if !s.tooLarge() {
			s.addYAML(child, depth+1)
		}
	}
}
