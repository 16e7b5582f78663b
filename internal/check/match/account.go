package match

import (
	"maps"
	"slices"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/pkg/result"
)

// StateAccounts returns the sorted accounts that the included states describe. include may be nil.
func StateAccounts(resources []cloud.StateResource, include func(*result.State) bool) []string {
	accounts := map[string]bool{}
	for i := range resources {
		r := &resources[i]
		// A shared bucket's orphans may be any team's, in any account.
		if r.Account != "" && r.Type != nil && !r.State.Orphan && (include == nil || include(r.State)) {
			accounts[r.Account] = true
		}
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

// leftToFirstAccount reports whether an instance that was not found gets no row, because of OwnRowsOnly.
// An orphan's instance of no known account keeps its row, since an account that lost it gives it none.
func (m *matcher) leftToFirstAccount(h *cloud.StateResource) bool {
	unplacedOrphan := h.State.Orphan && h.Account == ""
	return m.OwnRowsOnly && !m.here(h) && !(unplacedOrphan && h.IsAWS())
}
