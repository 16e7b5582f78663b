package tfstate

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// flatMap holds attributes as Terraform 0.11 did: strings under dotted keys,
// with the size of a list under "#" and that of a map under "%".
type flatMap map[string]string

func flatMapOf(object Value) (flatMap, bool) {
	flat := flatMap{}
	for key, value := range object.Fields() {
		if value.IsList() || value.IsObject() || strings.Count(key, ".") >= MaxDepth {
			return nil, false
		}
		flat[key] = value.Text()
	}
	delete(flat, "#")
	delete(flat, "%")
	return flat, true
}

// value nests the attributes as later versions do. Numbers and booleans stay strings.
func (f flatMap) value() Value {
	encoded, _ := json.Marshal(f.expand()) // strings, lists and maps always encode
	return ValueOf(share(encoded))
}

// expand returns a list or a map, of strings and of further lists and maps.
func (f flatMap) expand() any {
	_, counted := f["#"]
	_, isMap := f["%"]
	isList := counted
	for key := range f {
		// Before state version 3, a map's size was under "#" too.
		if head, _, _ := strings.Cut(key, "."); key != "#" && strings.Trim(head, "~-0123456789") != "" {
			isList = false
		}
	}
	isMap = isMap || counted && !isList

	members, nested := map[string]any{}, map[string]flatMap{}
	for key, value := range f {
		head, rest, dotted := strings.Cut(key, ".")
		switch {
		case key == "#", key == "%":
		// A dot in a map's key is part of the key, as in kubernetes.io/role.
		case !dotted, f.has(head), isMap && !f.has(head+".#") && !f.has(head+".%"):
			members[key] = value
		case nested[head] == nil:
			nested[head] = flatMap{rest: value}
		default:
			nested[head][rest] = value
		}
	}
	for name, member := range nested {
		members[name] = member.expand()
	}
	if !isList {
		return members
	}
	// A set's elements are under hashes, so the numbers need not be consecutive.
	byNumber := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	list := make([]any, 0, len(members))
	for _, name := range slices.SortedFunc(maps.Keys(members), byNumber) {
		list = append(list, members[name])
	}
	return list
}

func (f flatMap) has(key string) bool {
	_, ok := f[key]
	return ok
}
