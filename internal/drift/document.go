package drift

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func isPolicy(doc value) bool {
	statement := doc.Get("Statement")
	return statement.IsList() || statement.Get("Effect").IsString()
}

// statements returns a policy's statements, of which a single one needs no list.
func statements(policy value) []value {
	if one := policy.Get("Statement"); one.IsObject() {
		return []value{one}
	}
	return policy.Get("Statement").List()
}

// meaning spells a JSON document, held by the named attribute, the same way however it was written.
func meaning(attribute string, doc value) string {
	if !isPolicy(doc) {
		return spell(doc, "", isContainers(attribute), 0)
	}
	var parts []string
	for key, field := range doc.Fields() {
		if key != "Statement" && !field.IsEmpty() {
			parts = append(parts, strconv.Quote(key)+":"+spell(field, "", false, 0))
		}
	}
	for _, statement := range statements(doc) {
		parts = append(parts, statementMeaning(statement))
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
	case containers && (v.IsNull() || v.IsList() && v.IsEmpty()):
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

var accountRoot = regexp.MustCompile(`^arn:aws[a-z-]*:iam::(\d{12}):root$`)

// statementMeaning follows IAM's grammar: lists are sets, one value needs no list, actions and
// condition keys have no case, and an account's ID stands for its root.
func statementMeaning(statement value) string {
	if !statement.IsObject() {
		return statement.JSON()
	}
	var parts []string
	for key, field := range statement.Fields() {
		if key != "Sid" || !field.IsEmpty() {
			parts = append(parts, strconv.Quote(key)+":"+clause(key, field, 0))
		}
	}
	return unordered(parts)
}

func clause(of string, v value, depth int) string {
	var parts []string
	switch {
	case depth > 3:
		return v.JSON()
	case v.IsObject():
		for key, field := range v.Fields() {
			if of == "Condition" && depth == 1 {
				key = strings.ToLower(key)
			}
			parts = append(parts, strconv.Quote(key)+":"+clause(of, field, depth+1))
		}
		return unordered(parts)
	case v.IsList():
		for element := range v.Elements() {
			parts = append(parts, clause(of, element, depth+1))
		}
		if slices.Sort(parts); len(slices.Compact(slices.Clone(parts))) == 1 {
			return parts[0]
		}
		return unordered(parts)
	}
	text := v.Text()
	switch of {
	case "Action", "NotAction":
		text = strings.ToLower(text)
	case "Principal", "NotPrincipal":
		text = accountRoot.ReplaceAllString(text, "$1")
	}
	return strconv.Quote(text)
}
