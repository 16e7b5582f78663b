package merge

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/pkg/result"
)

// doubts says which of the runs' uncertainties the other runs answer.
type doubts struct {
	// cleared holds the runs that doubted the states as a whole, and need no longer.
	cleared map[*run]bool
	// named holds the states with an instance of each type and ID. A match by name may be in the wrong account.
	named map[object][]place
}

func (d doubts) lifted(w word) bool {
	return d.cleared[w.by] && !strings.Contains(w.row.Reason, match.UnreadOwner) && !strings.Contains(w.row.Reason, match.UnknownMaker) &&
		!slices.ContainsFunc(d.named[object{kind: w.row.Type, id: w.row.ID}], func(at place) bool { return w.by.settled[at] })
}

// answersWarning holds if the run's credentials were for none of the states' accounts, and another run's were.
func (m *merger) answersWarning(r *run) bool {
	return slices.ContainsFunc(match.Described(r.Scope.Warning), m.has)
}

// settle finds the states that a run did not need to read. Rows do not show all that an instance owns, so
// one instance that is or may be in the run's account leaves the whole of its doubt in place.
func (m *merger) settle(words []word) doubts {
	d := doubts{cleared: map[*run]bool{}, named: map[object][]place{}}
	holds := map[place][]string{}
	for _, w := range words {
		if row := w.row; row.Address != "" {
			at, name, account := place{row.Repository, row.State}, object{kind: row.Type, id: row.ID}, row.Account
			if strings.Contains(row.Reason, ambiguous) {
				account = ""
			}
			if !slices.Contains(holds[at], account) {
				holds[at] = append(holds[at], account)
			}
			d.named[name] = append(d.named[name], at)
		}
	}
	for _, r := range m.runs {
		r.settled = map[place]bool{}
		for at, state := range r.states {
			mayHold := slices.ContainsFunc(holds[at], func(account string) bool { return account == "" || r.has(account) })
			if state.Status == result.StateUnread && !mayHold && slices.ContainsFunc(m.runs, func(other *run) bool { return other.shows(at) }) {
				r.settled[at] = true
			}
		}
		d.cleared[r] = m.clears(r)
	}
	return d
}

// shows reports whether the run has a row for all that a state holds in AWS. The awscc provider's instances get none.
func (r *run) shows(at place) bool {
	return r.read(at) && r.Coverage != nil && r.Coverage.OtherProviders["awscc"] == 0 && len(r.Scope.Filters) == 0
}

func (m *merger) clears(r *run) bool {
	switch {
	case r.Scope.Warning != "" && !m.answersWarning(r):
		return false
	case r.check(result.CheckStates).Outcome == result.Complete:
		return r.Scope.Warning != ""
	}
	return len(r.Scope.Filters) == 0 && len(r.settled) > 0 && !slices.ContainsFunc(r.Gaps, func(g result.Gap) bool {
		return g.Check == result.CheckRoots || g.Check == result.CheckStates && !r.settled[place{g.Repository, g.State}]
	})
}
