package audit

import (
	"slices"

	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/sentence"
	"github.com/takeover/takeover/pkg/result"
)

// checks says how far each check got, so that no empty list passes as a clean one.
func (r *readings) checks(doc *result.Document) []result.Check {
	states := r.includedStates()
	read, expected := tfstate.Count(states, doc.Gaps)
	hasGap := func(name result.CheckName) bool {
		return slices.ContainsFunc(doc.Gaps, func(gap result.Gap) bool { return gap.Check == name })
	}
	statesPartial := hasGap(result.CheckStates) || r.repository.MayHideStates || len(r.configGaps) > 0 || len(states) == 0

	var checks []result.Check
	add := func(partial bool, check result.Check) {
		check.Outcome = result.Complete
		if partial || hasGap(check.Name) {
			check.Outcome = result.Partial
		}
		checks = append(checks, sentence.Check(check))
	}
	skip := func(name result.CheckName, why string) { checks = append(checks, sentence.Skipped(name, why)) }

	add(false, result.Check{Name: result.CheckRoots, Counts: result.Counts{Roots: len(r.includedRoots()), Files: r.repository.Files}})
	if !r.onlyCode() {
		others, _ := tfstate.Count(rowsOf(r.found.Others), nil)
		counts := result.Counts{States: read, KnownStates: expected, OtherStates: others}
		add(statesPartial, result.Check{Name: result.CheckStates, Counts: counts})
	}
	if r.wants(result.CheckInventory) && r.estate == nil {
		skip(result.CheckInventory, r.noSession.Reason.String())
	} else if r.wants(result.CheckInventory) {
		check := result.Check{Name: result.CheckInventory, Index: r.estate.Index}
		check.Counts = result.Counts{Regions: len(r.estate.Regions), Unchecked: doc.Coverage.Unchecked}
		if check.Index == "" {
			check.Counts.Types = len(catalog.Rows(r.selection))
		}
		add(statesPartial || doc.Coverage.Unchecked > 0 || check.Index != "", check)
	}
	if r.wants(result.CheckBackend) {
		check := result.Check{Name: result.CheckBackend, Kind: result.DetailCodeOnly}
		if r.session != nil {
			check.Kind = result.DetailCounted
			check.Counts = result.Counts{Buckets: len(r.backends.Buckets), LockTables: len(r.backends.Tables)}
		}
		add(statesPartial, check)
	}
	if r.wants(result.CheckSecrets) {
		add(statesPartial, result.Check{Name: result.CheckSecrets, Counts: result.Counts{States: read, Commits: r.history.Commits}})
	}
	if r.wants(result.CheckCredentials) && r.session == nil {
		skip(result.CheckCredentials, r.noSession.Reason.String())
	} else if r.wants(result.CheckCredentials) {
		counts := result.Counts{Users: len(doc.Access.Users), AccessKeys: len(doc.Credentials), CIFiles: len(r.signIns.ci)}
		add(false, result.Check{Name: result.CheckCredentials, Counts: counts})
	}
	if r.wants(result.CheckPolicy) {
		add(r.policiesRead(doc.Policies))
	}
	if r.wants(result.CheckModules) {
		codeUnread := len(r.repository.Gaps) > 0 || r.repository.Files == 0
		add(codeUnread, result.Check{Name: result.CheckModules, Counts: result.Counts{Modules: len(r.modules.all)}})
	}
	if r.wants(result.CheckDrift) {
		skip(result.CheckDrift, "no plan was run")
	}
	return checks
}

func rowsOf(states []tfstate.Stored) (rows []result.State) {
	for _, state := range states {
		rows = append(rows, state.Row)
	}
	return rows
}
