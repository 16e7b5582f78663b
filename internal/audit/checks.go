package audit

import (
	"fmt"
	"slices"

	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/words"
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
	add := func(name result.CheckName, partial bool, detail string) {
		check := result.Check{Name: name, Outcome: result.Complete, Detail: detail}
		if partial || hasGap(name) {
			check.Outcome = result.Partial
		}
		checks = append(checks, check)
	}
	skip := func(name result.CheckName, why string) {
		checks = append(checks, result.Check{Name: name, Outcome: result.NotRun, Detail: why})
	}

	add(result.CheckRoots, false, words.Count(len(r.includedRoots()), "root")+" in "+words.Count(r.repository.Files, "file"))
	if !r.onlyCode() {
		detail := fmt.Sprintf("%d of %s read", read, words.Count(expected, "known state"))
		if others, _ := tfstate.Count(rowsOf(r.found.Others), nil); others > 0 {
			detail += fmt.Sprintf(", and %d in the rest of the checkout", others)
		}
		add(result.CheckStates, statesPartial, detail)
	}
	if r.wants(result.CheckInventory) && r.estate == nil {
		skip(result.CheckInventory, r.noSession.Reason.String())
	} else if r.wants(result.CheckInventory) {
		detail := words.Count(len(catalog.Rows(r.selection)), "type") + " in " + words.Count(len(r.estate.Regions), "region")
		if r.estate.Index != "" {
			detail = "the listing of " + r.estate.Index + " in " + words.Count(len(r.estate.Regions), "region")
		}
		if doc.Coverage.Unchecked > 0 {
			detail += "; " + words.Count(doc.Coverage.Unchecked, "resource") + " unchecked"
		}
		add(result.CheckInventory, statesPartial || doc.Coverage.Unchecked > 0 || r.estate.Index != "", detail)
	}
	if r.wants(result.CheckBackend) {
		detail := words.Count(len(r.backends.Buckets), "bucket") + ", " + words.Count(len(r.backends.Tables), "lock table")
		if r.session == nil {
			detail = "the code only, not the buckets"
		}
		add(result.CheckBackend, statesPartial, detail)
	}
	if r.wants(result.CheckSecrets) {
		add(result.CheckSecrets, statesPartial, words.Count(read, "state")+" and "+words.Count(r.history.Commits, "commit"))
	}
	if r.wants(result.CheckCredentials) && r.session == nil {
		skip(result.CheckCredentials, r.noSession.Reason.String())
	} else if r.wants(result.CheckCredentials) {
		add(result.CheckCredentials, false, r.signInsRead(doc))
	}
	if r.wants(result.CheckPolicy) {
		partial, detail := r.policiesRead(doc.Policies)
		add(result.CheckPolicy, partial, detail)
	}
	if r.wants(result.CheckModules) {
		partial, detail := r.modulesRead()
		add(result.CheckModules, partial, detail)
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
