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

// held is a secret within an attribute.
type held struct {
	value hidden
	// encoded means that no text of the attribute spells it out, as in compressed user data.
	encoded bool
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

func (s *searcher) byAttribute(instance *tfstate.Instance) (own map[string][]held) {
	s.found, s.unpacked = s.found[:0], 0
	s.resourceType, s.known = instance.Type, knownAttributes()[instance.Type]
	s.instance(instance)
	for _, f := range s.found {
		name := f.attribute.reveal()
		if end := strings.IndexAny(name, ".["); end > 0 {
			name = name[:end]
		}
		if own == nil {
			own = map[string][]held{}
		}
		own[name] = append(own[name], held{f.value, !spellsOut(instance.Attributes.Get(name), f.value.reveal())})
	}
	return own
}

func spellsOut(value tfstate.Value, secret string) bool {
	if content, ok := value.Document(); ok {
		value = content
	} else if text := value.Text(); text != "" {
		return strings.Contains(text, secret)
	}
	for key, field := range value.Fields() {
		if strings.Contains(key, secret) || spellsOut(field, secret) {
			return true
		}
	}
	for element := range value.Elements() {
		if spellsOut(element, secret) {
			return true
		}
	}
	return false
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
