package secrets

import (
	"strconv"
	"strings"
)

// pathStep is a field's name, or else an element of a list.
type pathStep struct {
	name    string
	element bool
	// index is the element's position, unless the element names itself.
	index int
}

// attributePath leads from a resource's attributes to a value, and on into what the value encodes.
type attributePath []pathStep

// dotted spells the path as the table of attributes does.
func (p attributePath) dotted() string {
	names := make([]string, 0, len(p))
	for _, s := range p {
		if !s.element {
			names = append(names, s.name)
		}
	}
	return strings.Join(names, ".")
}

// spell writes the path out. With discreet set, it leaves out keys that could be secrets themselves.
func (p attributePath) spell(discreet bool) string {
	var text strings.Builder
	for i, s := range p {
		name := s.name
		switch {
		case s.element && name == "":
			name = strconv.Itoa(s.index)
		case discreet && i > 0 && (IsRandom(name) || byFormat(name) != nil || strings.ContainsAny(name, "@=\n") || len(name) > 100):
			name = "(key)"
		case name == "" || strings.ContainsFunc(name, needsQuotes):
			name, s.element = strconv.Quote(name), true
		}
		if s.element {
			text.WriteString("[" + name + "]")
			continue
		}
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(name)
	}
	return text.String()
}

func needsQuotes(c rune) bool {
	return c > 'z' || c != '_' && c != '-' && classOf(byte(c)) == other
}
