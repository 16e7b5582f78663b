package secrets

import (
	"runtime"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// addCopies adds to today's states the places that hold a known secret under a name that says nothing.
func (e *evidence) addCopies() {
	wanted := newMatcher(func(yield func(hidden) bool) {
		for value, s := range e.secrets {
			if isTraceable(value.reveal(), s.kind) && !yield(value) {
				return
			}
		}
	})
	if len(wanted.spellings) == 0 {
		return
	}
	copies := parallel.Map(e.today, runtime.GOMAXPROCS(0), func(state *searched) []find { return e.copiesIn(state, wanted) })
	for i, state := range e.today {
		state.found = append(withoutCopied(state.found, copies[i]), copies[i]...)
		for _, f := range copies[i] {
			if s := e.secrets[f.value]; s.inState == "" {
				s.inState = state.Row.Location
			}
		}
	}
}

// isTraceable is false for a value that may be a mere name, whose every use would get a row.
func isTraceable(text string, of *kind) bool {
	return isRandom(text) || !words.MatchString(text) && of != sensitive || len(text) >= 20 && of.precision() > parameter.precision()
}

// holder is a resource or output with a value that it holds.
type holder struct{ address, value hidden }

// places lists the attributes in which holders have their values.
type places map[holder][]string

func (p places) add(f find) {
	p[holder{f.address, f.value}] = append(p[holder{f.address, f.value}], f.attribute.reveal())
}

// overlap reports whether the value of a find is listed at or within its attribute, or if asked, around it.
func (p places) overlap(f find, around bool) bool {
	return slices.ContainsFunc(p[holder{f.address, f.value}], func(listed string) bool {
		return isWithin(listed, f.attribute.reveal()) || around && isWithin(f.attribute.reveal(), listed)
	})
}

func isWithin(inner, outer string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// withoutCopied drops the loose finds that are listed as copies.
func withoutCopied(found, copies []find) []find {
	copied := places{}
	for _, f := range copies {
		copied.add(f)
	}
	return slices.DeleteFunc(found, func(f find) bool { return f.loose && copied.overlap(f, true) })
}

func (e *evidence) copiesIn(state *searched, wanted *matcher) []find {
	listed, loose := places{}, places{}
	for _, f := range state.found {
		if !f.loose {
			listed.add(f)
		} else if !e.secrets[f.value].firm {
			loose.add(f)
		}
	}
	s := newSearcher()
	s.wanted = wanted
	found, _ := s.search(state.State) // the first search met the same limits
	return slices.DeleteFunc(found, func(f find) bool { return listed.overlap(f, false) || loose.overlap(f, true) })
}

// mayHoldCopy spares most resources the second walk. Escapes and gzip hide a value from a plain look.
func (s *searcher) mayHoldCopy(value tfstate.Value) bool {
	for range s.wanted.matches(value.JSON()) {
		return true
	}
	return containsAny(value.JSON(), `\`, "H4sI")
}

// copies adds the known secrets in a text. A short one must stand alone, or it is only part of a longer word.
func (s *searcher) copies(text string) {
	const long = 16
	seen := map[hidden]bool{}
	for start, match := range s.wanted.matches(text) {
		end := start + len(match.text)
		joined := start > 0 && classOf(text[start-1]) != other && !strings.HasSuffix(text[:start], "-p") || end < len(text) && classOf(text[end]) != other
		if !seen[match.of] && (!joined || len(match.text) >= long) {
			seen[match.of] = true
			s.record(match.of, sensitive)
		}
	}
}
