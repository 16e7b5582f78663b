package secrets

import (
	_ "embed" // for the table of attributes
	"strings"
	"sync"
)

// sensitivity is how much is known of a place before its value is looked at.
type sensitivity int

const (
	// unknown places hold a secret only if its name or its form says so.
	unknown sensitivity = iota
	// nearby places are inside something secret, where a random-looking value is enough.
	nearby
	// marked places were called sensitive by the state, which also marks whatever was derived from a secret.
	marked
	// stored places are a secret store's payload, which people also use for settings and placeholders.
	stored
	// certain places are credentials, however weak the value.
	certain
)

//go:embed attributes.txt
var attributeTable string

// attributes is what is known of one type's attributes, by dotted path.
type attributes map[string]sensitivity

var knownAttributes = sync.OnceValue(func() map[string]attributes {
	classes := map[byte]sensitivity{'+': stored, '?': nearby, '-': unknown}
	types := map[string]attributes{}
	for line := range strings.Lines(attributeTable) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		known := attributes{}
		for _, path := range fields[1:] {
			if class, ok := classes[path[0]]; ok {
				known[path[1:]] = class
			} else {
				known[path] = certain
			}
		}
		types[fields[0]] = known
	}
	return types
})

func (a attributes) lookup(at attributePath) (sensitivity, bool) {
	if len(a) == 0 {
		return unknown, false
	}
	dotted := at.dotted()
	class, ok := a[dotted]
	for more := true; !ok && more; {
		if _, dotted, more = strings.Cut(dotted, "."); more {
			class, ok = a["*."+dotted]
		}
	}
	return class, ok
}

// IsSecretArgument reports whether a resource's argument, given as a dotted path, holds a secret.
func IsSecretArgument(resourceType, name string) bool {
	var at attributePath
	for part := range strings.SplitSeq(name, ".") {
		at = append(at, pathStep{name: part})
	}
	if level, known := knownAttributes()[resourceType].lookup(at); known {
		return level >= stored
	}
	// Of the AWS provider, every secret argument is known.
	return !strings.HasPrefix(resourceType, "aws_") && at[len(at)-1].name == "password"
}
