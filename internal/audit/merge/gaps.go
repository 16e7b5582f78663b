package merge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

const (
	statesHold    = "the states hold "
	readElsewhere = "one run read it, but not another, whose unmanaged resources it may hold: "
	tableAway     = "the table may be in another account"
)

var resourceCount = regexp.MustCompile(`\d[\d,]* resources?`)

// blindSpot is why some instances are unchecked. state is set for the reasons whose gaps are by state.
type blindSpot struct {
	reason string
	state  place
}

// spotOf is zero for a gap that does not count unchecked instances.
func spotOf(g *result.Gap) blindSpot {
	switch counts := strings.HasPrefix(g.Reason, statesHold); {
	case g.Check != result.CheckInventory:
	case counts && g.Scope == "account "+g.Account:
		return blindSpot{reason: match.OtherAccount(g.Account)}
	case counts && g.Scope == "region "+g.Region:
		return blindSpot{reason: match.OtherRegion(g.Region)}
	case strings.HasPrefix(g.Scope, match.NoAccountScope):
		return blindSpot{match.NoAccount, place{g.Repository, g.State}}
	case strings.HasPrefix(g.Scope, match.NoRegionScope):
		return blindSpot{match.NoRegion, place{g.Repository, g.State}}
	}
	return blindSpot{}
}

func (m *merger) blindSpots() map[blindSpot]int {
	spots := map[blindSpot]int{}
	for i := range m.out.Resources {
		if row := &m.out.Resources[i]; row.Status == result.Unchecked {
			spot := blindSpot{reason: row.Reason}
			if strings.HasPrefix(spot.reason, match.Deposed) {
				_, spot.reason, _ = strings.Cut(spot.reason, "; ")
			}
			if spot.reason == match.NoAccount || spot.reason == match.NoRegion {
				spot.state = place{row.Repository, row.State}
			}
			spots[spot]++
		}
	}
	return spots
}

// gaps keep their IDs, so that the config can accept them in each account's run.
func (m *merger) gaps() {
	type key struct {
		spot    blindSpot
		id, own string
	}
	spots := m.blindSpots()
	gaps := union(m.runs, func(r *run) []result.Gap {
		open := []result.Gap{}
		for _, g := range r.Gaps {
			if spot := spotOf(&g); spot.reason != "" && spots[spot] == 0 || m.closed(r, &g) {
				continue
			} else if spot.reason != "" {
				m.recount(&g, spots[spot])
			} else if at := (place{g.Repository, g.State}); g.Check == result.CheckStates && r.states[at].Status == result.StateUnread && m.states[at].Status == result.StateRead {
				g.Reason = readElsewhere + g.Reason
			}
			open = append(open, g)
		}
		return open
	}, func(g *result.Gap) key {
		if spot := spotOf(g); spot.reason != "" {
			return key{spot: spot}
		}
		return key{id: g.ID, own: g.Account + " " + g.Scope}
	}, highest(func(g *result.Gap) int { return point(g.Accepted != "") }))
	slices.SortStableFunc(gaps, func(a, b result.Gap) int { return cmp.Compare(checkOrder(a.Check), checkOrder(b.Check)) })
	distinct(gaps, func(g *result.Gap) *string { return &g.ID })
	m.out.Gaps = gaps
}

func (m *merger) recount(g *result.Gap, n int) {
	count := words.Count(n, "resource")
	switch {
	case g.Scope != "account "+g.Account:
		g.Reason = resourceCount.ReplaceAllLiteralString(g.Reason, count)
	case m.has(g.Account):
		g.Reason, g.Fix = statesHold+count+" there that its own run did not look for", "let that account's run read the same states, and list the same types"
	default:
		g.Reason = statesHold + count + " there, and no run read that account"
	}
}

// closed reports whether another run read what this one could not.
func (m *merger) closed(r *run, g *result.Gap) bool {
	switch g.Check {
	case result.CheckStates:
		return r.settled[place{g.Repository, g.State}]
	case result.CheckDrift:
		return m.replanned(r, g)
	case result.CheckBackend:
		// Backends are named by the code, so every run sets out to read the same ones.
		return slices.ContainsFunc(m.runs, func(other *run) bool {
			if len(other.accounts) == 0 || len(other.Scope.Filters) > 0 || !other.ran(g.Check) {
				return false
			}
			return other.check(g.Check).Outcome == result.Complete && g.Account == "" || strings.Contains(g.Reason, tableAway) &&
				!slices.ContainsFunc(other.Gaps, func(theirs result.Gap) bool { return theirs.Check == g.Check && theirs.Scope == g.Scope })
		})
	}
	return false
}
