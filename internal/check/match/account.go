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

// placeProviders finds the account of instances whose state names none, as one
// that holds only buckets or records does. A name that matches proves nothing,
// since accounts share names; a key that is unique in all of AWS does.
func (m *matcher) placeProviders() {
	for i := range m.StateResources {
		res := &m.StateResources[i]
		if res.Account != "" {
			continue
		}
		for _, claim := range res.Claims {
			parent := cloud.Ref{Type: m.Types[claim.Type].Parent, Key: claim.Parent}
			if m.proves(claim.Ref, res.Region) || m.proves(parent, res.Region) {
				m.placed[provider{res.State, res.Instance.Provider}] = true
			}
		}
	}
}

func (m *matcher) proves(ref cloud.Ref, region string) bool {
	t := m.Types[ref.Type]
	return t != nil && t.Unique && len(m.find(ref, region)) > 0
}

// inOtherAccount reports whether an instance is known not to be in the listed account.
func (m *matcher) inOtherAccount(res *cloud.StateResource) bool {
	return res.Account != "" && res.Account != m.Listings.Account
}

// inListedAccount reports whether an instance is known to be in the listed account.
func (m *matcher) inListedAccount(res *cloud.StateResource) bool {
	return res.Account == m.Listings.Account || (res.Account == "" && m.placed[provider{res.State, res.Instance.Provider}])
}

// leftToFirstAccount reports whether an instance that was not found gets no row, because of OwnRowsOnly.
// An orphan's instance of no known account keeps its row, since an account that lost it gives it none.
func (m *matcher) leftToFirstAccount(res *cloud.StateResource) bool {
	unplacedOrphan := res.State.Orphan && res.Account == "" && res.IsAWS()
	return m.OwnRowsOnly && !m.inListedAccount(res) && !unplacedOrphan
}
