package policy

import (
	"slices"
	"strings"
)

// get returns an object's member. Of two with one key it is the last, which decoders keep.
func (n *Node) get(key string) (Field, bool) {
	if n != nil {
		for _, f := range slices.Backward(n.Fields) {
			if f.Key.Text == key {
				return f, true
			}
		}
	}
	return Field{}, false
}

// value returns a member's value, or nil.
func (n *Node) value(key string) *Node {
	f, _ := n.get(key)
	return f.Value
}

// has returns a member that is sure to be sent. An unknown or empty value may be left out.
func (n *Node) has(key string) (Field, bool) {
	f, ok := n.get(key)
	return f, ok && !f.Key.Maybe && f.Value.present()
}

func (n *Node) present() bool {
	if !n.certain() || n.Kind == Null {
		return false
	}
	switch n.Kind {
	case List:
		return slices.ContainsFunc(n.Items, func(item *Node) bool { return !item.Maybe })
	case Object:
		return slices.ContainsFunc(n.Fields, func(f Field) bool { return !f.Key.Maybe && !f.Value.Maybe })
	default:
		return true
	}
}

// lacks reports whether an object is sure to have nothing under any of the keys. A misspelt key
// counts as there, since it has a finding of its own.
func (n *Node) lacks(keys ...string) bool {
	return !n.Open && !slices.ContainsFunc(n.Fields, func(f Field) bool {
		if !f.Key.literal() {
			return true
		}
		meant := f.Key.Text
		if !slices.Contains(statementElements, meant) {
			meant = nearest(meant, keys)
		}
		return slices.Contains(keys, meant) && !f.Value.empty()
	})
}

func (n *Node) empty() bool {
	return n != nil && (n.Kind == List || n.Kind == Object) && !n.Open && len(n.Items)+len(n.Fields) == 0
}

// literal reports whether n is a string without holes.
func (n *Node) literal() bool { return n != nil && n.Kind == String && !HasHole(n.Text) }

// each returns the items of a list, or else the value alone, as the grammar allows either.
func (n *Node) each() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// find returns the first string that is sure to be among a member's values, and passes a test.
func (n *Node) find(key string, test func(string) bool) *Node {
	if f, ok := n.has(key); ok {
		for _, item := range f.Value.each() {
			if item.Kind == String && !item.Maybe && test(item.Text) {
				return item
			}
		}
	}
	return nil
}

func is(want string) func(string) bool { return func(text string) bool { return text == want } }

// mistyped reports whether n is known to be of none of some kinds. Null is let pass, as AWS does not say how it reads it.
func (n *Node) mistyped(kinds ...Kind) bool {
	return n != nil && n.Kind != Unknown && n.Kind != Null && !slices.Contains(kinds, n.Kind)
}

// knownStart returns a text up to its first hole or policy variable, and whether that is all of it.
func knownStart(text string) (start string, whole bool) {
	start = text
	for _, mark := range []string{Hole, NameHole, "${"} {
		start, _, _ = strings.Cut(start, mark)
	}
	return start, start == text
}

func withoutHoles(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, Hole, ""), NameHole, "")
}
