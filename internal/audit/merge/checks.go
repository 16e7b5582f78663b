package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

const unevenRegions = ", not each in every region"

func checkOrder(name result.CheckName) int {
	return slices.Index([]result.CheckName{result.CheckRoots, result.CheckStates, result.CheckInventory, result.CheckBackend,
		result.CheckSecrets, result.CheckCredentials, result.CheckPolicy, result.CheckModules, result.CheckDrift}, name)
}

func hasGap(gaps []result.Gap, name result.CheckName) bool {
	return slices.ContainsFunc(gaps, func(g result.Gap) bool { return g.Check == name })
}

func needsStates(name result.CheckName) bool {
	return name == result.CheckInventory || name == result.CheckBackend || name == result.CheckSecrets
}

func (m *merger) checks() {
	checks := union(m.runs, func(r *run) []result.Check { return r.Scope.Checks },
		func(c *result.Check) result.CheckName { return c.Name }, highest(func(c *result.Check) int { return reach(c.Outcome) }))
	slices.SortStableFunc(checks, func(a, b result.Check) int { return checkOrder(a.Name) - checkOrder(b.Name) })
	for i := range checks {
		if c := &checks[i]; c.Outcome != result.NotRun {
			c.Outcome, c.Detail = result.Complete, m.detail(c)
			if m.partial(c.Name) {
				c.Outcome = result.Partial
			}
		}
	}
	m.out.Scope.Checks = checks
}

// partial holds unless every cause of each run's shortfall is known, and gone.
func (m *merger) partial(name result.CheckName) bool {
	switch {
	case hasGap(m.out.Gaps, name), needsStates(name) && m.partial(result.CheckStates):
		return true
	case name == result.CheckDrift && m.out.Drift != nil:
		return slices.ContainsFunc(m.out.Drift.Plans, func(p result.Plan) bool { return p.Outcome != result.Complete })
	case name == result.CheckInventory && m.out.Coverage != nil && m.out.Coverage.Unchecked > 0:
		return true
	case (name == result.CheckInventory || name == result.CheckCredentials || name == result.CheckSecrets) && len(m.accountsThatRan(name)) < len(m.accounts):
		return true
	}
	return slices.ContainsFunc(m.runs, func(r *run) bool { return r.check(name).Outcome == result.Partial && !r.explains(name) })
}

// explains reports whether the document shows why a check is partial.
func (r *run) explains(name result.CheckName) bool {
	if name == result.CheckStates && hasGap(r.Gaps, result.CheckRoots) {
		return false
	}
	return hasGap(r.Gaps, name) || needsStates(name) && r.check(result.CheckStates).Outcome == result.Partial ||
		name == result.CheckInventory && r.Coverage != nil && r.Coverage.Unchecked > 0
}

func (m *merger) accountsThatRan(name result.CheckName) (accounts []string) {
	for _, r := range m.runs {
		if r.ran(name) {
			accounts = append(accounts, r.accounts...)
		}
	}
	return sortedSet(accounts)
}

// detail recounts the figures that a merge changes.
func (m *merger) detail(c *result.Check) string {
	out := m.out
	read, expected := tfstate.Count(out.States, out.Gaps)
	switch {
	case c.Name == result.CheckStates && out.States != nil:
		return fmt.Sprintf("%d of %s read", read, words.Count(expected, "known state"))
	case c.Name == result.CheckSecrets && out.States != nil:
		if _, commits, found := strings.Cut(c.Detail, " and "); found {
			return words.Count(read, "state") + " and " + commits
		}
	case c.Name == result.CheckInventory && out.Coverage != nil:
		return m.inventoryDetail(c.Detail)
	case c.Name == result.CheckCredentials && out.Access != nil:
		users := 0
		for _, account := range out.Access.ByAccount("") {
			users += len(account.Users)
		}
		if parts := strings.SplitN(c.Detail, ", ", 3); len(parts) == 3 {
			return words.Count(users, "user") + ", " + words.Count(len(out.Credentials), "access key") + ", " + parts[2]
		}
	case c.Name == result.CheckPolicy && out.Policies != nil:
		return m.policyRun().check(c.Name).Detail
	case c.Name == result.CheckDrift && out.Drift != nil:
		whole := 0
		for _, p := range out.Drift.Plans {
			whole += point(p.Outcome == result.Complete)
		}
		return words.Count(whole, "whole plan") + " for " + words.Count(len(out.Drift.Plans), "workspace")
	}
	return c.Detail
}

func (m *merger) inventoryDetail(of string) string {
	types, _, _ := strings.Cut(of, " in ")
	detail := types + " in " + words.Count(len(m.out.Scope.Regions), "region")
	if m.several() {
		detail += " of " + words.Count(len(m.accountsThatRan(result.CheckInventory)), "account")
	}
	if slices.ContainsFunc(m.accounts, m.lacksRegion) {
		detail += unevenRegions
	}
	if n := m.out.Coverage.Unchecked; n > 0 {
		detail += "; " + words.Count(n, "resource") + " unchecked"
	}
	return detail
}

func (m *merger) lacksRegion(account string) bool {
	var regions []string
	for _, r := range m.runs {
		if r.has(account) && !strings.Contains(r.check(result.CheckInventory).Detail, unevenRegions) {
			regions = append(regions, r.Scope.Regions...)
		}
	}
	return len(sortedSet(regions)) < len(m.out.Scope.Regions)
}
