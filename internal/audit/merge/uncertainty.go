package merge

import (
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

// uncertainty says which of the runs' uncertain rows the other runs make certain.
type uncertainty struct {
	// cleared holds the runs that were uncertain because of a warning or of unread states, and no longer are.
	cleared map[*run]bool
	// named holds the states with an instance of each type and ID. A match by name may be in the wrong account.
	named map[objectKey][]repoPath
}

// resolves reports whether an uncertain unmanaged row is now certain.
func (d uncertainty) resolves(w runRow) bool {
	if !d.cleared[w.run] || w.row.UnreadOwner != "" || w.row.FromIndex {
		return false
	}
	sameName := d.named[objectKey{kind: w.row.Type, id: w.row.ID}]
	return !slices.ContainsFunc(sameName, func(at repoPath) bool { return w.run.unneeded[at] })
}

// answersWarning reports whether the run's credentials were for none of the states' accounts, and another run's were.
func (m *merger) answersWarning(r *run) bool {
	return r.Scope.WarningKind == result.WarningWrongAccount && slices.ContainsFunc(r.Scope.StateAccounts, m.has)
}

// findUnneededStates finds the states that a run did not need to read. Rows do not show all that an instance owns, so
// a state is needed if even one of its instances is, or may be, in the run's account.
func (m *merger) findUnneededStates(rows []runRow) uncertainty {
	d := uncertainty{cleared: map[*run]bool{}, named: map[objectKey][]repoPath{}}
	holds := map[repoPath][]string{}
	for _, w := range rows {
		if row := w.row; row.Address != "" {
			at, name, account := repoPath{row.Repository, row.State}, objectKey{kind: row.Type, id: row.ID}, row.Account
			if row.AmbiguousAccount {
				account = ""
			}
			if !slices.Contains(holds[at], account) {
				holds[at] = append(holds[at], account)
			}
			d.named[name] = append(d.named[name], at)
		}
	}
	for _, r := range m.runs {
		r.unneeded = map[repoPath]bool{}
		for at, state := range r.states {
			mayHold := slices.ContainsFunc(holds[at], func(account string) bool { return account == "" || r.has(account) })
			if state.Status != result.StateUnread || mayHold {
				continue
			}
			if slices.ContainsFunc(m.runs, func(other *run) bool { return other.hasAllRowsOf(at) }) {
				r.unneeded[at] = true
			}
		}
		d.cleared[r] = m.clears(r)
	}
	return d
}

// hasAllRowsOf reports whether the run has a row for all that a state holds in AWS. The awscc provider's instances get none.
func (r *run) hasAllRowsOf(at repoPath) bool {
	return r.read(at) && r.Coverage != nil && r.Coverage.OtherProviders["awscc"] == 0 && len(r.Scope.Filters) == 0
}

// clears reports whether the other runs remove every cause of a run's uncertainty about its states.
func (m *merger) clears(r *run) bool {
	switch {
	case r.Scope.Warning != "" && !m.answersWarning(r):
		return false
	case r.check(result.CheckStates).Outcome == result.Complete:
		return r.Scope.Warning != ""
	}
	return len(r.Scope.Filters) == 0 && len(r.unneeded) > 0 && !slices.ContainsFunc(r.Gaps, func(g result.Gap) bool {
		stateNeeded := g.Check == result.CheckStates && !r.unneeded[repoPath{g.Repository, g.State}]
		return g.Check == result.CheckRoots || stateNeeded
	})
}
