package drift

import (
	"strings"
)

// marks are the sensitive places of a resource, on any side of a plan. The elements of a list share
// theirs, as an element's position differs between the sides. A nil *marks has none.
type marks struct {
	all    bool
	fields map[string]*marks
}

func (m *marks) whole() bool { return m != nil && m.all }

func (m *marks) field(name string) *marks {
	if m == nil || m.all {
		return m
	}
	if name == "tags_all" { // the provider copies tags there, without their marks
		name = "tags"
	}
	return m.fields[name]
}

// with adds the marks of a value such as after_sensitive, which is true at each sensitive path.
func (m *marks) with(mirror value, depth int) *marks {
	if !strings.Contains(mirror.JSON(), "true") {
		return m
	}
	if m == nil {
		m = &marks{fields: map[string]*marks{}}
	}
	if mirror.Bool() || depth > maxDepth {
		m.all = true
		return m
	}
	for element := range mirror.Elements() {
		m.with(element, depth+1)
	}
	for name, field := range mirror.Fields() {
		if name == "tags_all" {
			name = "tags"
		}
		if inner := m.fields[name].with(field, depth+1); inner != nil {
			m.fields[name] = inner
		}
	}
	return m
}
