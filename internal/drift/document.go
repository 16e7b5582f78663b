package drift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/aws/iampolicy"
)

// canonicalJSON returns one form of an attribute's JSON document, however it was written.
func canonicalJSON(attribute string, doc value) string {
	if !iampolicy.IsPolicy(doc) {
		return spell(doc, "", isContainers(attribute), 0)
	}
	var parts []string
	for key, field := range doc.Fields() {
		if key != "Statement" && !field.IsEmpty() {
			parts = append(parts, strconv.Quote(key)+":"+spell(field, "", false, 0))
		}
	}
	for _, statement := range iampolicy.Statements(doc) {
		parts = append(parts, iampolicy.Canonical(statement))
	}
	return unordered(parts)
}

func unordered(parts []string) string {
	slices.Sort(parts)
	return "{" + strings.Join(slices.Compact(parts), ",") + "}"
}

// isContainers is true for the documents to which ECS and Batch add empty lists, and whose variables they sort.
func isContainers(attribute string) bool {
	return attribute == "container_definitions" || attribute == "container_properties"
}

func spell(v value, name string, containers bool, depth int) string {
	var parts []string
	switch {
	case depth > maxDepth:
		return v.JSON()
	case containers && (v.IsNull() || (v.IsList() && v.IsEmpty())):
		return ""
	case v.IsObject():
		for key, field := range v.Fields() {
			if text := spell(field, key, containers, depth+1); text != "" {
				parts = append(parts, strconv.Quote(key)+":"+text)
			}
		}
		return unordered(parts)
	case v.IsList():
		for element := range v.Elements() {
			parts = append(parts, spell(element, "", containers, depth+1))
		}
		if containers && (name == "environment" || name == "secrets") {
			slices.Sort(parts)
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return scalar(v)
}
