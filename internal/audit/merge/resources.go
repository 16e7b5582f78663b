package merge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/pkg/result"
)

const ambiguous = "several accounts answer for it, and its state does not say which it is in"

// object is something in AWS.
type object struct{ account, region, kind, id string }

func objectOf(row *result.Resource) object { return object{row.Account, row.Region, row.Type, row.ID} }

// subject is what a row is about: an instance in a state, or else an object.
type subject struct {
	state            place
	address, deposed string
	object           object
}

// word is what one run says of a subject.
type word struct {
	row *result.Resource
	by  *run
}

func (w *word) subject() subject {
	if w.row.Address == "" {
		return subject{object: objectOf(w.row)}
	}
	s := subject{state: place{w.row.Repository, w.row.State}, address: w.row.Address}
	if rest, deposed := strings.CutPrefix(w.row.Reason, match.Deposed); deposed {
		s.deposed, _, _ = strings.Cut(rest, ";")
	}
	return s
}

// weight is how well placed the run was to know.
func (w *word) weight() int {
	row, own := w.row, w.by.has(w.row.Account)
	switch {
	case row.Address == "":
		return point(!row.Uncertain)
	case row.Status == result.Missing && !own:
		return 0
	case row.Status != result.Unchecked:
		return 5
	}
	return 1 + point(len(w.by.accounts) > 0) + point(own) + point(own && !strings.HasSuffix(row.Reason, match.OtherRegion(row.Region)))
}

func joinWords(kept, other word) word {
	if a, b := kept.weight(), other.weight(); a > b {
		return kept
	} else if b > a {
		return other
	}
	if kept.row.Status == result.Unchecked || kept.row.Address == "" {
		return kept
	}
	contested := kept.row.Account != other.row.Account
	if kept.row.Status == result.Missing && other.row.Status == result.Managed && (contested || !kept.by.GeneratedAt.After(other.by.GeneratedAt)) {
		kept = other
	}
	if contested && kept.row.Status == result.Managed && !strings.Contains(kept.row.Reason, ambiguous) {
		row := *kept.row
		row.Uncertain, row.Reason = true, strings.TrimPrefix(row.Reason+"; "+ambiguous, "; ")
		kept.row = &row
	}
	return kept
}

func (m *merger) resources() {
	words := union(m.runs, func(r *run) []word {
		if r.Resources == nil {
			return nil
		}
		words := make([]word, len(r.Resources))
		for i := range words {
			words[i] = word{&r.Resources[i], r}
		}
		return words
	}, (*word).subject, joinWords)
	words = slices.DeleteFunc(words, m.lostByOrphan)
	doubts := m.settle(words)
	managed := map[object]bool{}
	for _, w := range words {
		if w.row.Status == result.Managed {
			managed[objectOf(w.row)] = true
		}
	}
	slices.SortStableFunc(words, func(a, b word) int { return compareRows(a.row, b.row) })
	if words != nil {
		m.out.Resources = make([]result.Resource, 0, len(words))
	}
	for _, w := range words {
		row := *w.row
		switch {
		case row.Address == "" && row.Status == result.Unmanaged && managed[objectOf(&row)]:
			continue
		case row.Status == result.Missing && !w.by.has(row.Account):
			row.Status, row.Severity, row.Reason = result.Unchecked, "", match.OtherAccount(row.Account)
		case row.Status == result.Unmanaged && row.Uncertain && doubts.lifted(w):
			row.Uncertain = false
		}
		m.out.Resources = append(m.out.Resources, row)
	}
	m.coverage()
	m.leads(doubts)
}

// lostByOrphan holds for what an orphan state names and its own account no longer has. That account's run gives it no row.
func (m *merger) lostByOrphan(w word) bool {
	at := place{w.row.Repository, w.row.State}
	return w.row.Status == result.Unchecked && m.states[at].Orphan && !w.by.has(w.row.Account) && slices.ContainsFunc(m.runs, func(r *run) bool {
		return r.has(w.row.Account) && r.ran(result.CheckInventory) && r.read(at) && len(r.Scope.Filters) == 0 && r.states[at].Serial == w.by.states[at].Serial
	})
}

func compareRows(a, b *result.Resource) int {
	if c := match.CompareUrgency(a, b); c != 0 {
		return c
	}
	if c := cmp.Or(cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.State, b.State), cmp.Compare(a.Address, b.Address)); c != 0 {
		return c
	}
	// Within an account, the run's own order stays: it puts the weightier types first.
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

func (m *merger) leads(d doubts) {
	m.out.Leads = union(m.runs, func(r *run) []result.Lead {
		leads := slices.Clone(r.Leads)
		for i := range leads {
			leads[i].Uncertain = leads[i].Uncertain && !d.cleared[r]
		}
		return leads
	}, func(l *result.Lead) [2]string { return [2]string{l.Account, l.ARN} }, highest(func(l *result.Lead) int { return point(!l.Uncertain) }))
	slices.SortStableFunc(m.out.Leads, func(a, b result.Lead) int { return cmp.Compare(a.ARN, b.ARN) })
}
