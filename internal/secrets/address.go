package secrets

import (
	"regexp"
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
)

var quotedKey = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]`)

// instanceKeys searches an address's for_each keys, which every command prints: a list of URLs or of NAME=VALUE lines makes them.
func (s *Searcher) instanceKeys(instance *tfstate.Instance) {
	keys := instance.Module + instance.Index
	if s.wanted != nil || !strings.Contains(keys, "://") && !strings.Contains(keys, "=") {
		return
	}
	for _, key := range quotedKey.FindAllString(keys, -1) {
		s.descend(step{name: "for_each"}, tfstate.ValueOf(key[1:len(key)-1]), surroundings{})
	}
}
