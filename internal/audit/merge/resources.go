package merge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/internal/text/sentence"
	"github.com/takeover/takeover/pkg/result"
)

// objectKey identifies a resource in AWS.
type objectKey struct{ account, region, kind, id string }

func objectKeyOf(row *result.Resource) objectKey {
	return objectKey{row.Account, row.Region, row.Type, row.ID}
}

// rowKey identifies what a row is about: an instance in a state, or else a resource in AWS.
type rowKey struct {
	state            repoPath
	address, deposed string
	object           objectKey
}

// runRow is a resource row and the run that reported it.
type runRow struct {
	row *result.Resource
	run *run
}

func (w *runRow) key() rowKey {
	if w.row.Address == "" {
		return rowKey{object: objectKeyOf(w.row)}
	}
	return rowKey{state: repoPath{w.row.Repository, w.row.State}, address: w.row.Address, deposed: w.row.Deposed}
}

// The ranks of the rows that runs give one instance in a state, from the least to the most reliable.
const (
	rankMissingElsewhere = iota
	rankOffline
	rankOtherAccount
	rankOtherRegion
	rankUnchecked
	rankChecked
)

// rank says how well placed the run was to know the row's status.
func (w *runRow) rank() int {
	row, ownAccount := w.row, w.run.has(w.row.Account)
	switch {
	case row.Address == "" && row.Uncertain:
		return rankUnchecked
	case row.Address == "":
		return rankChecked
	case row.Status == result.Missing && !ownAccount:
		return rankMissingElsewhere
	case row.Status != result.Unchecked:
		return rankChecked
	case len(w.run.accounts) == 0:
		return rankOffline
	case !ownAccount:
		return rankOtherAccount
	case row.Kind == result.ReasonOtherRegion:
		return rankOtherRegion
	}
	return rankUnchecked
}

// betterRow chooses between two runs' rows of one resource.
func betterRow(kept, other runRow) runRow {
	switch a, b := kept.rank(), other.rank(); {
	case b > a:
		return other
	case a > b, kept.row.Status == result.Unchecked, kept.row.Address == "":
		return kept
	}
	twoAccounts := kept.row.Account != other.row.Account
	foundByOther := kept.row.Status == result.Missing && other.row.Status == result.Managed
	if foundByOther && (twoAccounts || !kept.run.GeneratedAt.After(other.run.GeneratedAt)) {
		kept = other
	}
	if twoAccounts && kept.row.Status == result.Managed && !kept.row.AmbiguousAccount {
		row := *kept.row
		row.Uncertain, row.AmbiguousAccount = true, true
		row.Reason = sentence.Resource(&row)
		kept.row = &row
	}
	return kept
}

func (m *merger) resources() {
	rows := union(m.runs, func(r *run) []runRow {
		if r.Resources == nil {
			return nil
		}
		rows := make([]runRow, len(r.Resources))
		for i := range rows {
			rows[i] = runRow{&r.Resources[i], r}
		}
		return rows
	}, (*runRow).key, betterRow)
	rows = slices.DeleteFunc(rows, m.isDeletedOrphan)
	uncertain := m.findUnneededStates(rows)
	managed := map[objectKey]bool{}
	for _, w := range rows {
		if w.row.Status == result.Managed {
			managed[objectKeyOf(w.row)] = true
		}
	}
	slices.SortStableFunc(rows, func(a, b runRow) int { return compareRows(a.row, b.row) })
	if rows != nil {
		m.out.Resources = make([]result.Resource, 0, len(rows))
	}
	for _, w := range rows {
		row := *w.row
		switch {
		case row.Address == "" && row.Status == result.Unmanaged && managed[objectKeyOf(&row)]:
			continue
		case row.Status == result.Missing && !w.run.has(row.Account):
			row.Status, row.Severity, row.Kind, row.Cause = result.Unchecked, "", result.ReasonOtherAccount, ""
			row.Reason = sentence.Resource(&row)
		case row.Status == result.Unmanaged && row.Uncertain && uncertain.resolves(w):
			row.Uncertain = false
		}
		m.out.Resources = append(m.out.Resources, row)
	}
	m.coverage()
	m.leads(uncertain)
}

// isDeletedOrphan reports whether a row is of an orphan state, and its own account no longer has the resource.
// That account's run gives it no row.
func (m *merger) isDeletedOrphan(w runRow) bool {
	at := repoPath{w.row.Repository, w.row.State}
	if w.row.Status != result.Unchecked || !m.states[at].Orphan || w.run.has(w.row.Account) {
		return false
	}
	return slices.ContainsFunc(m.runs, func(r *run) bool {
		listedAccount := r.has(w.row.Account) && r.ran(result.CheckInventory)
		includedRow := len(r.Scope.Filters) == 0 || slices.Equal(r.Scope.Filters, w.run.Scope.Filters)
		return listedAccount && includedRow && r.read(at) && r.states[at].Serial == w.run.states[at].Serial
	})
}

func compareRows(a, b *result.Resource) int {
	if c := match.CompareUrgency(a, b); c != 0 {
		return c
	}
	if c := cmp.Or(cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.State, b.State), cmp.Compare(a.Address, b.Address)); c != 0 {
		return c
	}
	// Within an account, the run's own order stays: it puts the more important types first.
	return cmp.Compare(a.Account, b.Account)
}

func (m *merger) coverage() {
	for _, r := range m.runs {
		if r.Coverage == nil {
			continue
		}
		if m.out.Coverage == nil {
			m.out.Coverage = new(match.Count(m.out.Resources))
		}
		// Runs count the same states, so these do not add up.
		others := maps.Clone(r.Coverage.OtherProviders)
		for name, n := range m.out.Coverage.OtherProviders {
			if others == nil {
				others = map[string]int{}
			}
			others[name] = max(others[name], n)
		}
		m.out.Coverage.OtherProviders = others
	}
	if c := m.out.Coverage; c != nil {
		c.ManagedElsewhere = m.managedElsewhere()
		c.Managed += c.ManagedElsewhere
		c.Percent = match.Percent(c)
	}
}

// managedElsewhere adds up the accounts' counts. These resources have no rows, and two runs of one
// account may have counted the same ones, so of those only the higher count is taken.
func (m *merger) managedElsewhere() (total int) {
	runs := slices.DeleteFunc(slices.Clone(m.runs), func(r *run) bool { return r.Coverage == nil })
	slices.SortStableFunc(runs, func(a, b *run) int { return b.Coverage.ManagedElsewhere - a.Coverage.ManagedElsewhere })
	var counted []string
	for _, r := range runs {
		if !slices.ContainsFunc(counted, r.has) {
			counted = append(counted, r.accounts...)
			total += r.Coverage.ManagedElsewhere
		}
	}
	return total
}

func (m *merger) leads(d uncertainty) {
	m.out.Leads = union(m.runs, func(r *run) []result.Lead {
		leads := slices.Clone(r.Leads)
		for i := range leads {
			leads[i].Uncertain = leads[i].Uncertain && !d.cleared[r]
		}
		return leads
	}, func(l *result.Lead) [2]string { return [2]string{l.Account, l.ARN} },
		highest(func(l *result.Lead) int { return oneIf(!l.Uncertain) }))
	slices.SortStableFunc(m.out.Leads, func(a, b result.Lead) int { return cmp.Compare(a.ARN, b.ARN) })
}
