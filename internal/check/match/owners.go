package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/check/rule"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

var doubleOwner = rule.Rule{
	ID: "state.double-owner", Severity: result.High,
	Fires: "One object in AWS is held at two addresses, in one state or in two.",
	Why:   "Each apply undoes the other's changes, and destroying either one deletes the object for both.",
	Fix:   "Keep one owner. Take the other out of its code with a removed block, or out of its state with terraform state rm.",
}

// Rules are the rules that the inventory checks.
var Rules = []rule.Rule{doubleOwner}

func (m *matcher) doubleOwners() []result.Finding {
	var findings []result.Finding
	// A pair that shares several objects, as two rules of many ranges do, is one finding.
	reported := map[string]bool{}
	for _, e := range m.entries {
		// An instance that is not placed may be its namesake in another account or region.
		holders := slices.DeleteFunc(slices.Clone(e.holders), func(res *cloud.StateResource) bool {
			return !m.inListedAccount(res) || (res.Region == "" && !e.kind.Global && !e.kind.Unique)
		})
		if len(holders) < 2 || !slices.ContainsFunc(holders, func(res *cloud.StateResource) bool {
			return m.included(res.State) && m.Selection.Has(res.Instance.Type)
		}) {
			continue
		}
		var names []string
		for _, res := range holders {
			names = append(names, res.Instance.Address()+" in "+res.State.Location)
		}
		slices.Sort(names)
		names = slices.Compact(names)
		owners := strings.Join(names, " and by ")
		if len(names) < 2 || reported[owners] {
			continue
		}
		reported[owners] = true
		first, last := holders[0], holders[len(holders)-1]
		finding := doubleOwner.Finding(first.Instance.Address(), fmt.Sprintf("%s is held by %s.", e.describe(), owners),
			"Keep one owner. To release the one in "+last.State.Location+", delete its code and run:\n"+
				m.terraform(last.State, first.State).Command("state", "rm", last.Instance.Address()))
		finding.Account, finding.Region, finding.State = m.Listings.Account, e.region(), first.State.Location
		findings = append(findings, finding)
	}
	return findings
}

// terraform returns how Terraform is run on a state, from the repository of the finding's own.
func (m *matcher) terraform(state, own *result.State) shell.Root {
	if m.Terraform == nil {
		return shell.Root{Dir: state.Root, Workspace: state.Workspace}
	}
	return m.Terraform(state.Location, own.Root)
}
