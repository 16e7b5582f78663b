package secrets

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// searched is a stored state with its secrets.
type searched struct {
	tfstate.Stored
	found []find
	whole bool
	// held is the values at each spot, less those of objects that await deletion.
	held map[spot][]hidden
}

func searchStored(stored tfstate.Stored) *searched {
	s := &searched{Stored: stored, held: map[spot][]hidden{}}
	s.found, s.whole = newSearcher().search(stored.State)
	for _, f := range s.found {
		if !f.deposed {
			s.held[f.spot] = append(s.held[f.spot], f.value)
		}
	}
	return s
}

// secret is all that is known of one value, from all its copies.
type secret struct {
	kind *kind
	key  accessKey
	// inState is the location of a state of today that holds the value.
	inState string
	leaked  bool
	// firm means that some copy was found by a rule that is not loose.
	firm bool
}

// evidence is what today's states and IAM say of the values that were found.
type evidence struct {
	// today leaves out stale states, which show only what once was.
	today   []*searched
	secrets map[hidden]*secret
	listing iamkey.Listing
	keys    map[string]iamkey.Key
}

func gather(states []*searched, h History, listing iamkey.Listing) *evidence {
	e := &evidence{secrets: map[hidden]*secret{}, listing: listing, keys: map[string]iamkey.Key{}}
	for _, key := range listing.Keys {
		e.keys[key.ID] = key
	}
	for _, state := range states {
		current := state.Row.Status != result.StateStale
		if current {
			e.today = append(e.today, state)
		}
		for _, f := range state.found {
			if s := e.note(f); current && s.inState == "" {
				s.inState = state.Row.Location
			}
		}
	}
	unplaced := map[hidden]bool{}
	for _, file := range h.files {
		for _, l := range file.sortedLeaks() {
			s := e.note(l.find)
			if s.leaked = true; s.inState == "" {
				unplaced[l.value] = true
			}
		}
	}
	if len(unplaced) > 0 {
		e.findCopies(newMatcher(maps.Keys(unplaced)))
	}
	return e
}

func (e *evidence) note(f find) *secret {
	s := e.secrets[f.value]
	if s == nil {
		s = &secret{kind: f.kind}
		e.secrets[f.value] = s
	}
	s.firm = s.firm || !f.loose
	if f.kind.precision() > s.kind.precision() {
		s.kind = f.kind
	}
	if f.key.id != "" && (s.key.id == "" || !f.key.inferred && s.key.account == "") {
		s.key = f.key
	}
	return s
}

// findCopies looks for leaked values where the search saw no secret, such as in a script.
func (e *evidence) findCopies(leaked *matcher) {
	for _, state := range e.today {
		look := func(value tfstate.Value) {
			for _, match := range leaked.matches(value.JSON()) {
				if s := e.secrets[match.of]; s.inState == "" {
					s.inState = state.Row.Location
				}
			}
		}
		for i := range state.State.Instances {
			look(state.State.Instances[i].Attributes)
		}
		for _, output := range state.State.Outputs {
			look(output.Value)
		}
	}
}

// successor returns the state that a committed one has become, or nil. An
// address alone cannot say, since environments share theirs; nor can a lineage
// alone, since a copied state keeps it and a migrated one may not.
func (e *evidence) successor(file, lineage string) *searched {
	root, workspace := ownerOf(file)
	var best *searched
	bestScore := 0
	for _, state := range e.today {
		score := 0
		if lineage != "" && state.State.Lineage == lineage {
			score += 2
		}
		if state.Row.Location == file || state.Row.Root == root && state.Row.Workspace == workspace && strings.HasPrefix(path.Base(file), "terraform.tfstate") {
			score++
		}
		if score > bestScore {
			best, bestScore = state, score
		}
	}
	return best
}

// ownerOf returns the root and workspace for which Terraform would write a local state at a path.
func ownerOf(file string) (root, workspace string) {
	dir := path.Dir(file)
	switch parent := path.Dir(dir); {
	case path.Base(parent) == "terraform.tfstate.d":
		return path.Dir(parent), path.Base(dir)
	case path.Base(dir) == ".terraform":
		return parent, "default"
	}
	return dir, "default"
}

// standing is the issuer's word on a secret.
type standing int

const (
	unasked standing = iota
	active
	inactive
	deleted
)

// ask returns IAM's word on a key and says so, or says why there is none.
func (e *evidence) ask(key accessKey) (standing, string) {
	listed, exists := e.keys[key.id]
	if exists {
		key.user = listed.User
	}
	switch {
	case key.id == "":
		return unasked, ""
	case listed.Active:
		return active, "IAM says that " + key.String() + " is active"
	case e.listing.Account == "":
		return unasked, "IAM was not asked about " + key.String()
	case !e.listing.Complete:
		return unasked, "IAM's keys could not all be listed, so " + key.String() + " may still work"
	case key.inferred:
		return unasked, "the " + key.String() + " beside it is not an active key of an IAM user in this account"
	case exists:
		return inactive, "IAM says that " + key.String() + " is inactive"
	case key.account == e.listing.Account:
		return deleted, "IAM no longer has " + key.String()
	case key.account == "":
		return unasked, key.String() + " is not in this account, and the state does not show which account it is from"
	}
	return unasked, key.String() + " is from account " + key.account + ", which was not read"
}

// isReplaced reports whether the successor holds other values, and only others, at a leak's spot.
func isReplaced(l leak, successor *searched) bool {
	return successor != nil && len(successor.held[l.spot]) > 0 && !slices.Contains(successor.held[l.spot], l.value)
}
