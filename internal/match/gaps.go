package match

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/cloud"
	"github.com/takeover/takeover/internal/words"
	"github.com/takeover/takeover/pkg/result"
)

// blindSpots counts the instances left unchecked for reasons other than a failed call.
type blindSpots struct {
	accounts, regions map[string]int
	// These three are by state.
	keyless, unplaced, regionless map[string]int
	assumed                       int
	// otherStacks kept the stacks of a region that was left out from being read, and a row rests on them.
	otherStacks *cloud.Fault
}

func newBlindSpots() blindSpots {
	return blindSpots{
		accounts: map[string]int{}, regions: map[string]int{},
		keyless: map[string]int{}, unplaced: map[string]int{}, regionless: map[string]int{},
	}
}

func (m *matcher) gaps() []result.Gap {
	if m.Estate == nil {
		return []result.Gap{m.NoSession.Gap("AWS resources")}
	}
	gaps := foldFaults(m.Estate)
	each := func(counts map[string]int, gap func(key, resources string) result.Gap) {
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			gaps = append(gaps, gap(key, words.Count(counts[key], "resource")))
		}
	}
	each(m.blind.accounts, func(account, resources string) result.Gap {
		return result.Gap{Scope: "account " + account, Account: account,
			Reason: fmt.Sprintf("the states hold %s there, and the credentials are for account %s", resources, m.Estate.Account),
			Fix:    "run again with a --profile or --role-arn for that account"}
	})
	each(m.blind.regions, func(region, resources string) result.Gap {
		fix := "pass --region " + strings.Join(append(slices.Clone(m.regions), region), ",")
		if m.Estate.AllRegions {
			fix = "enable the region: it is disabled in this account"
		}
		return result.Gap{Scope: "region " + region, Region: region, Reason: "the states hold " + resources + " there, and it was not listed", Fix: fix}
	})
	inState := func(counts map[string]int, what, reason, fix string) {
		each(counts, func(state, resources string) result.Gap {
			return result.Gap{Scope: what + " in " + state, State: state, Reason: fmt.Sprintf(reason, resources), Fix: fix}
		})
	}
	const seeInPlan = "a plan of its root shows whether they exist: add --drift to an audit"
	inState(m.blind.keyless, "identifiers", "%s lack the attributes that identify them, as after a create that failed",
		seeInPlan)
	inState(m.blind.unplaced, NoAccountScope, "%s not found here may be in another account, since the state names none",
		seeInPlan)
	inState(m.blind.regionless, NoRegionScope, "%s not found may be in another region, since the state names none",
		"run without --region")
	if fault := m.blind.otherStacks; fault != nil {
		gap := fault.Gap("CloudFormation stacks in the regions that --region leaves out")
		gap.Reason, gap.Account = "they may own global resources, and were not read: "+gap.Reason, m.Estate.Account
		gaps = append(gaps, gap)
	}
	if m.blind.assumed > 0 {
		gaps = append(gaps, result.Gap{Scope: "inline rules, routes and policies",
			Reason: fmt.Sprintf("the code does not confirm %d that the states hold, and a refresh copies hand-made ones into state too", m.blind.assumed),
			Fix:    "see with terraform plan whether an apply would remove them; terraform get makes remote modules readable"})
	}
	return gaps
}
