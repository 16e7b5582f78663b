package secrets

import (
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// SearchCopies returns the places in a state that hold one of the wanted values, whatever their names.
func SearchCopies(state *tfstate.State, wanted *Matcher) []Hit {
	s := NewSearcher()
	s.wanted = wanted
	found, _ := s.Search(state) // the search for secrets reports the same limits
	return found
}

// IsTraceable is false for a value that may be a mere name, whose every use would get a row.
func IsTraceable(text string, of *Kind) bool {
	return IsRandom(text) || !words.MatchString(text) && of != Sensitive || len(text) >= 20 && of.Precision() > parameter.Precision()
}

// mayHoldCopy is a quick test that skips most resources. Escapes and gzip may hide a value, so those pass.
func (s *Searcher) mayHoldCopy(value tfstate.Value) bool {
	for range s.wanted.Matches(value.JSON()) {
		return true
	}
	return containsAny(value.JSON(), `\`, "H4sI")
}

// copies adds the known secrets in a text. A short one must stand alone, or it is only part of a longer word.
func (s *Searcher) copies(text string) {
	const long = 16
	seen := map[Hidden]bool{}
	for start, match := range s.wanted.Matches(text) {
		end := start + len(match.Text)
		joinedBefore := start > 0 && classOf(text[start-1]) != other && !strings.HasSuffix(text[:start], "-p")
		joined := joinedBefore || (end < len(text) && classOf(text[end]) != other)
		if !seen[match.Of] && (!joined || len(match.Text) >= long) {
			seen[match.Of] = true
			s.record(match.Of, Sensitive)
		}
	}
}
