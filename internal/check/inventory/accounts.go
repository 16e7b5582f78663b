package inventory

import (
	"slices"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/check/driftignore"
	"github.com/takeover/takeover/internal/check/match"
)

// byAccount groups the states' resources, so that each of many accounts is compared only with those that may be in it.
type byAccount struct {
	// indexes holds positions in the state resources, by account. Those of no known account are under "".
	indexes       map[string][]int
	stateAccounts []string
	// ignores know the lines that match a resource of any account.
	ignores []*driftignore.File
}

func groupByAccount(all match.Input, ignores []*driftignore.File) *byAccount {
	g := &byAccount{indexes: map[string][]int{}, stateAccounts: match.StateAccounts(all.StateResources, all.Include)}
	for i := range all.StateResources {
		account := all.StateResources[i].Account
		g.indexes[account] = append(g.indexes[account], i)
	}
	if len(ignores) == 0 {
		return g
	}
	inStates := &driftignore.Inventory{Rows: match.StateRows(all), Types: all.Types, StateResources: all.StateResources}
	for _, file := range ignores {
		g.ignores = append(g.ignores, file.UsedBy(inStates))
	}
	return g
}

// narrow returns the input with only the state resources that may be in the listed account, in their order.
func (g *byAccount) narrow(all match.Input) match.Input {
	indexes := slices.Concat(g.indexes[all.Listings.Account], g.indexes[""])
	slices.Sort(indexes)
	own := all
	own.OwnRowsOnly, own.StateAccounts = true, g.stateAccounts
	own.StateResources = make([]cloud.StateResource, len(indexes))
	for i, index := range indexes {
		own.StateResources[i] = all.StateResources[index]
	}
	return own
}
