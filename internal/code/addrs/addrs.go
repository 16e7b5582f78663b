// Package addrs reads Terraform's addresses and references, such as module.a["x.y"].aws_vpc.main[0].
//
// An instance key may hold dots, quotes and brackets, so no other package cuts an address up by itself.
// Splitting needs no HCL parser, because it runs for every instance of a state. It accepts any text.
package addrs

import (
	"iter"
	"slices"
	"strings"
)

// Step is one name in an address, with the instance key that follows it.
type Step struct {
	Name string
	// Key is as written, with its brackets. It is empty if there is none.
	Key string
}

// KeyText returns the string or number that the key stands for, or "" if it has none or is an expression.
func (s Step) KeyText() string {
	traversal, _ := Traversal("step" + s.Key)
	if path := Path(traversal); len(path) > 1 {
		return path[1]
	}
	return ""
}

// Split returns the steps of an address.
func Split(address string) []Step { return slices.Collect(steps(address)) }

func steps(address string) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for rest, more := address, address != ""; more; {
			var step Step
			step, rest, more = cut(rest)
			if !yield(step) {
				return
			}
		}
	}
}

// cut slices an address around the first dot that is outside a key.
func cut(address string) (first Step, rest string, found bool) {
	start := strings.IndexAny(address, ".[")
	if start < 0 {
		return Step{Name: address}, "", false
	}
	depth, quoted := 0, false
	for i := start; i < len(address); i++ {
		switch c := address[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == '.' && depth <= 0:
			return Step{address[:start], address[start:i]}, address[i+1:], true
		}
	}
	return Step{address[:start], address[start:]}, "", false
}

// WithoutKeys returns the address of an instance's block.
func WithoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	kept := make([]byte, 0, len(address))
	for step := range steps(address) {
		kept = append(append(kept, step.Name...), '.')
	}
	return string(kept[:len(kept)-1])
}

// Within reports whether an address is outer itself, one of its instances, or something inside it.
func Within(address, outer string) bool {
	rest, ok := strings.CutPrefix(address, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Join puts an address into a module, whose own address is empty for the root.
func Join(module, address string) string {
	if module == "" {
		return address
	}
	return module + "." + address
}

// Calls returns the names of the module calls that an address starts with.
func Calls(address string) (names []string) {
	for {
		call, rest, ok := cutCall(address)
		if !ok {
			return names
		}
		names, address = append(names, call.Name), rest
	}
}

func cutCall(address string) (call Step, rest string, ok bool) {
	rest, ok = strings.CutPrefix(address, "module.")
	if ok {
		call, rest, _ = cut(rest)
	}
	return call, rest, ok
}

// Resource is the address of a resource or data source, or of one of their instances.
type Resource struct {
	// Module is the address of the module instance, with its keys. It is empty in the root.
	Module string
	Data   bool
	Type   string
	Step
}

// ParseResource returns the parts of an address, or false if it is not that of a resource or data source.
func ParseResource(address string) (Resource, bool) {
	local := address
	for strings.HasPrefix(local, "module.") {
		_, local, _ = cutCall(local)
	}
	r := Resource{Module: strings.TrimSuffix(address[:len(address)-len(local)], ".")}
	local, r.Data = strings.CutPrefix(local, "data.")
	kind, rest, _ := cut(local)
	name, _, more := cut(rest)
	if more || kind.Name == "" || kind.Key != "" || name.Name == "" {
		return Resource{}, false
	}
	r.Type, r.Step = kind.Name, name
	return r, true
}
