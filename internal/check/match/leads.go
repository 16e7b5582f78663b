package match

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/pkg/result"
)

// leads are the tagged resources of unlisted types that nothing accounts for.
// The tagging API also returns deleted resources, so they count in no figure.
func (m *matcher) leads() []result.Lead {
	if m.Listings == nil || m.Listings.Index != "" || !m.Selection.Open() {
		return nil
	}
	leads := []result.Lead{}
	known := m.identifiers()
	for _, e := range m.entries {
		if e.kind.Name != cloud.Tagged || known[e.Key] || ownerByTag(e.Tags) != "" {
			continue
		}
		// Many types store no ARN, and have its last part as their ID.
		parsed, _ := arn.Parse(e.Key)
		if known[cloud.After(cloud.After(parsed.Resource, ":"), "/")] {
			continue
		}
		known[e.Key] = true
		leads = append(leads, result.Lead{
			ARN: e.Key, Service: parsed.Service, Name: e.Label(), Account: m.Listings.Account, Region: parsed.Region,
			Uncertain: m.StatesUnread || m.wrongAccount(),
		})
	}
	slices.SortFunc(leads, func(a, b result.Lead) int { return cmp.Compare(a.ARN, b.ARN) })
	return leads
}

// identifiers returns the ARNs and IDs by which states, stacks and listings account for resources of any type.
func (m *matcher) identifiers() map[string]bool {
	known := map[string]bool{}
	if !slices.ContainsFunc(m.entries, func(e *entry) bool { return e.kind.Name == cloud.Tagged }) {
		return known
	}
	for i := range m.StateResources {
		// A listed type's ID is often a plain name, which an unlisted resource can share.
		if res := &m.StateResources[i]; res.Type == nil && !m.inOtherAccount(res) {
			known[res.Instance.Attributes.Get("arn").Text()], known[res.Instance.Attributes.Get("id").Text()] = true, true
		}
	}
	for _, e := range m.entries {
		known[e.ARN] = true
		for _, ref := range e.Owns {
			if m.Types[ref.Type] == nil && m.byStack[foreignName(ref.Type)] == nil {
				known[ref.Key] = true
			}
		}
	}
	delete(known, "")
	return known
}
