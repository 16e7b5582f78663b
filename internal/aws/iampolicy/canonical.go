package iampolicy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
)

var accountRoot = regexp.MustCompile(`^arn:aws[a-z-]*:iam::(\d{12}):root$`)

// Canonical returns the same text for all ways to write a statement. In IAM's grammar lists are sets, one value
// needs no list, actions and condition keys have no case, and an account's ID stands for its root.
func Canonical(statement tfstate.Value) string {
	if !statement.IsObject() {
		return statement.JSON()
	}
	var parts []string
	for key, field := range statement.Fields() {
		if key != "Sid" || !field.IsEmpty() {
			parts = append(parts, strconv.Quote(key)+":"+canonicalElement(key, field, 0))
		}
	}
	return asSet(parts)
}

func canonicalElement(name string, v tfstate.Value, depth int) string {
	var parts []string
	switch {
	case depth > 3:
		return v.JSON()
	case v.IsObject():
		for key, field := range v.Fields() {
			if name == "Condition" && depth == 1 {
				key = strings.ToLower(key)
			}
			parts = append(parts, strconv.Quote(key)+":"+canonicalElement(name, field, depth+1))
		}
		return asSet(parts)
	case v.IsList():
		for element := range v.Elements() {
			parts = append(parts, canonicalElement(name, element, depth+1))
		}
		slices.Sort(parts)
		parts = slices.Compact(parts)
		if len(parts) == 1 {
			return parts[0]
		}
		return asSet(parts)
	}
	text := v.Text()
	switch name {
	case "Action", "NotAction":
		text = strings.ToLower(text)
	case "Principal", "NotPrincipal":
		text = accountRoot.ReplaceAllString(text, "$1")
	}
	return strconv.Quote(text)
}

func asSet(parts []string) string {
	return "{" + strings.Join(slices.Compact(slices.Sorted(slices.Values(parts))), ",") + "}"
}
