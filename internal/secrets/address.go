package secrets

import (
	"strings"

	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// instanceKeys searches an address's for_each keys, which every command prints: a list of URLs or of NAME=VALUE lines makes them.
func (s *Searcher) instanceKeys(instance *tfstate.Instance) {
	keys := instance.Module + instance.Index
	if s.wanted != nil || !strings.Contains(keys, "://") && !strings.Contains(keys, "=") {
		return
	}
	for _, part := range addrs.Split(instance.Address()) {
		if key := part.Key; strings.HasPrefix(key, `["`) {
			s.descend(pathStep{name: "for_each"}, tfstate.ValueOf(key[1:len(key)-1]), valueContext{})
		}
	}
}
