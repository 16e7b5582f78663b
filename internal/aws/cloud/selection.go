package cloud

import (
	"fmt"
	"path"
	"slices"
)

// Selection is the types that --type and --exclude-type leave. The zero value is all of them.
type Selection struct {
	include, exclude []string
	// shown holds the verdict for each known type, by its main name.
	shown map[string]bool
	types Types
}

// Select applies patterns, in which * and ? are wildcards. A form and the types
// that it stands for are one thing, so naming either selects both.
func (types Types) Select(include, exclude []string) (Selection, error) {
	for _, pattern := range slices.Concat(include, exclude) {
		if !types.anyMatch(pattern) {
			return Selection{}, fmt.Errorf("%q matches no type that takeover lists: see \"takeover types\"", pattern)
		}
	}
	s := Selection{include, exclude, map[string]bool{}, types}
	for _, t := range types {
		if len(include) > 0 && !t.matches(include) {
			continue
		}
		s.shown[t.Name] = true
		for _, name := range t.As {
			s.shown[name] = s.shown[name] || !t.NonOwning
		}
	}
	for _, t := range types {
		if !t.NonOwning && slices.ContainsFunc(t.As, func(name string) bool { return types[name].matches(include) }) {
			s.shown[t.Name] = true
		}
	}
	for _, t := range types {
		kept := slices.ContainsFunc(t.Listed(), func(name string) bool { return !types[name].matches(exclude) })
		if t.Helper || t.matches(exclude) || !kept {
			s.shown[t.Name] = false
		}
	}
	return s, nil
}

// Has reports whether rows of a type, known or not, are wanted.
func (s Selection) Has(name string) bool {
	if t, ok := s.types[name]; ok {
		return s.shown[t.Name]
	}
	return (len(s.include) == 0 || matches(s.include, name)) && !matches(s.exclude, name)
}

// Open reports whether types that the catalogue does not know are wanted too.
func (s Selection) Open() bool { return len(s.include) == 0 }

// Needed returns the listed types that must be read to judge a selection.
func (types Types) Needed(selection Selection) map[string]bool {
	needed := map[string]bool{}
	var need func(names []string)
	need = func(names []string) {
		for _, name := range names {
			if t := types[name]; t != nil && !needed[name] {
				needed[name] = true
				need(t.Prerequisites())
			}
		}
	}
	for _, t := range types {
		if !t.Helper && selection.Has(t.Name) {
			need(t.Listed())
		}
	}
	if selection.Open() {
		need([]string{Tagged})
	}
	return needed
}

func (types Types) anyMatch(pattern string) bool {
	for name, t := range types {
		if !t.Helper && matches([]string{pattern}, name) {
			return true
		}
	}
	return false
}

func (t *Type) matches(patterns []string) bool {
	return matches(patterns, t.Name) || slices.ContainsFunc(t.Aliases, func(alias string) bool { return matches(patterns, alias) })
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}
