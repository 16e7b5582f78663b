package match

import (
	"maps"
	"slices"

	"github.com/takeover/takeover/internal/aws/cloud"
)

// stateAccounts returns the states' accounts if the credentials are for none of them, and otherwise nil.
func (m *matcher) stateAccounts() []string {
	accounts := map[string]bool{}
	for i := range m.StateResources {
		// A shared bucket's orphans may be any team's, in any account.
		if h := &m.StateResources[i]; h.Account != "" && h.Type != nil && !h.State.Orphan && m.included(h.State) {
			accounts[h.Account] = true
		}
	}
	if m.AccountMeant || len(accounts) == 0 || accounts[m.Listings.Account] {
		return nil
	}
	return slices.Sorted(maps.Keys(accounts))
}

func (m *matcher) wrongAccount() bool { return len(m.verdict.StateAccounts) > 0 }

// placeProviders settles the account of instances whose state names none, as one
// that holds only buckets or records does. A name that matches proves nothing,
// since accounts share names; a key that is unique in all of AWS does.
func (m *matcher) placeProviders() {
	for i := range m.StateResources {
		h := &m.StateResources[i]
		if h.Account != "" {
			continue
		}
		for _, claim := range h.Claims {
			parent := cloud.Ref{Type: m.Types[claim.Type].Parent, Key: claim.Parent}
			if m.proves(claim.Ref, h.Region) || m.proves(parent, h.Region) {
				m.placed[provider{h.State, h.Instance.Provider}] = true
			}
		}
	}
}

func (m *matcher) proves(ref cloud.Ref, region string) bool {
	t := m.Types[ref.Type]
	return t != nil && t.Unique && len(m.find(ref, region)) > 0
}

// elsewhere reports whether an instance is known not to be in the listed account.
func (m *matcher) elsewhere(h *cloud.StateResource) bool {
	return h.Account != "" && h.Account != m.Listings.Account
}

// here reports whether an instance is known to be in the listed account.
func (m *matcher) here(h *cloud.StateResource) bool {
	return h.Account == m.Listings.Account || h.Account == "" && m.placed[provider{h.State, h.Instance.Provider}]
}
