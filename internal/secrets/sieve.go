package secrets

import (
	"runtime"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/tfstate"
)

// Sieve tells the secrets of some resources from the rest of their values. It is safe for concurrent use.
type Sieve struct {
	all *matcher
	// own holds, for each instance, the secrets by top-level attribute.
	own []map[string][]held
}

// NewSieve searches resources as [Judge] searches a state. Its methods name one by its index.
func NewSieve(instances []tfstate.Instance) *Sieve {
	batches := parallel.Map(slices.Collect(slices.Chunk(instances, 256)), runtime.GOMAXPROCS(0), func(batch []tfstate.Instance) (own []map[string][]held) {
		s := newSearcher()
		for i := range batch {
			own = append(own, s.byAttribute(&batch[i]))
		}
		return own
	})
	sieve := &Sieve{own: slices.Concat(batches...)}
	var values []hidden
	for _, attributes := range sieve.own {
		for _, secrets := range attributes {
			for _, secret := range secrets {
				values = append(values, secret.value)
			}
		}
	}
	sieve.all = newMatcher(slices.Values(values))
	return sieve
}

// Holds reports whether a secret was found anywhere in a top-level attribute.
func (s *Sieve) Holds(instance int, attribute string) bool {
	return len(s.own[instance][attribute]) > 0
}

// Taints reports whether a text from within an attribute may give a secret away, however weak the secret.
func (s *Sieve) Taints(instance int, attribute, text string) bool {
	for _, secret := range s.own[instance][attribute] {
		if value := secret.value.reveal(); strings.Contains(text, value) || secret.encoded && len(text) >= min(len(value), 24) {
			return true
		}
	}
	return s.Redact(text) != text
}

// Redact masks the secrets in any text, as [Verdict.Redact] does.
func (s *Sieve) Redact(text string) string { return s.all.redact(text) }
