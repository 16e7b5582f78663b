package merge

import (
	"path"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/drift/advice"
	"github.com/takeover/takeover/pkg/result"
)

// unit is what one plan covers.
type unit struct{ repository, root, workspace string }

func unitOf(p *result.Plan) unit { return unit{p.Repository, p.Root, p.Workspace} }

// drift takes each root and workspace whole from one run: the changes of two plans do not add up to a plan.
func (m *merger) drift() {
	m.choosePlanners()
	changes := func(rows func(*run) []result.Change, runs []*run) []result.Change {
		return planned(m, runs, rows, func(c *result.Change) unit { return unit{c.Repository, c.Root, c.Workspace} })
	}
	m.out.Changes = changes(func(r *run) []result.Change { return r.Changes }, m.runs)
	advice.Order(m.out.Changes)
	runs := slices.DeleteFunc(slices.Clone(m.runs), func(r *run) bool { return r.Drift == nil })
	if len(runs) == 0 {
		return
	}
	d := &result.Drift{
		Plans:   planned(m, runs, func(r *run) []result.Plan { return r.Drift.Plans }, unitOf),
		Ignored: changes(func(r *run) []result.Change { return r.Drift.Ignored }, runs),
		Noise:   changes(func(r *run) []result.Change { return r.Drift.Noise }, runs),
		Fixed:   changes(func(r *run) []result.Change { return r.Drift.Fixed }, runs),
		Batches: planned(m, runs, func(r *run) []result.Batch { return r.Drift.Batches }, func(b *result.Batch) unit { return unit{b.Repository, b.Root, b.Workspace} }),
		Effort:  advice.Effort(m.out.Changes),
	}
	slices.SortStableFunc(d.Batches, func(a, b result.Batch) int { return a.Number - b.Number })
	for _, r := range runs {
		if since := r.Drift.Baseline; !since.IsZero() && (d.Baseline.IsZero() || since.Before(d.Baseline)) {
			d.Baseline = since
		}
	}
	m.out.Drift = d
}

// choosePlanners prefers the plan that got furthest, and then one made in an account that holds the state's resources.
func (m *merger) choosePlanners() {
	m.planners = map[unit]*run{}
	scores := map[unit]int{}
	for _, r := range m.runs {
		if r.Drift == nil {
			continue
		}
		home := map[place]bool{}
		for i := range r.Resources {
			if row := &r.Resources[i]; r.has(row.Account) {
				home[place{row.Repository, row.State}] = true
			}
		}
		for _, c := range r.Changes {
			home[place{c.Repository, c.State}] = home[place{c.Repository, c.State}] || r.has(c.Account)
		}
		for _, p := range r.Drift.Plans {
			if score := 1 + 2*reach(p.Outcome) + point(home[place{p.Repository, p.State}]); score > scores[unitOf(&p)] {
				scores[unitOf(&p)], m.planners[unitOf(&p)] = score, r
			}
		}
	}
}

// planned gathers the rows of the plans that stand.
func planned[T any](m *merger, runs []*run, rows func(*run) []T, of func(*T) unit) []T {
	return union(runs, func(r *run) []T {
		return slices.DeleteFunc(slices.Clone(rows(r)), func(row T) bool {
			planner := m.planners[of(&row)]
			return planner != nil && planner != r
		})
	}, of, nil)
}

// replanned reports whether a gap is about a plan for which another run's whole plan stands.
func (m *merger) replanned(r *run, g *result.Gap) bool {
	return m.out.Drift != nil && slices.ContainsFunc(m.out.Drift.Plans, func(p result.Plan) bool {
		scope := strings.TrimSuffix(", workspace "+p.Workspace, ", workspace default")
		about := g.Scope == "plan of "+path.Join(p.Repository, p.Root)+scope || g.Repository == p.Repository && g.Scope == "plan of "+p.Root+scope
		return about && p.Outcome == result.Complete && m.planners[unitOf(&p)] != r
	})
}
