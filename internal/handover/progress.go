package handover

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/takeover/takeover/internal/saved"
	"github.com/takeover/takeover/pkg/result"
)

// canBeBaseline is false for an audit that saw no account, the wrong one or a part.
func canBeBaseline(doc *result.Document) bool {
	return len(doc.Scope.Regions) > 0 && doc.Scope.Warning == "" && len(doc.Scope.Filters) == 0
}

// Measure sets doc's progress against the baseline. With saving, an audit that is about to
// become a baseline is measured against itself, so that its report equals that of a rerun.
func Measure(dir string, doc *result.Document, saving bool) error {
	if saving && doc.Drift != nil && doc.Drift.Baseline.IsZero() {
		whole := wholePlans(doc)
		if slices.Contains(slices.Collect(maps.Values(whole)), true) {
			first := slices.DeleteFunc(slices.Clone(doc.Changes), func(c result.Change) bool { return !whole[keyOf(c).unit] })
			CompareDrift(doc, &result.Document{GeneratedAt: doc.GeneratedAt, Changes: first})
		}
	}
	baseline, err := saved.Read(filepath.Join(dir, filepath.FromSlash(Baseline)))
	switch {
	case err == nil:
		respell(baseline, doc)
		doc.Progress = Compare(doc, baseline)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case saving && canBeBaseline(doc):
		doc.Progress = Compare(doc, doc)
	}
	return nil
}

// Compare counts what is left to do in two audits.
func Compare(now, then *result.Document) *result.Progress {
	progress := &result.Progress{Baseline: then.GeneratedAt}
	before, after := tally(then), tally(now)
	add := func(comparable bool, names ...result.MeasureName) {
		for _, name := range names {
			progress.Measures = append(progress.Measures, result.Measure{Name: name, Then: before[name], Now: after[name], Comparable: comparable})
		}
	}
	a, b := now.Scope, then.Scope
	sameEstate := a.Account == b.Account && slices.Equal(a.Accounts, b.Accounts) && a.Offline == b.Offline && a.Warning == "" &&
		slices.Equal(a.Regions, b.Regions) && slices.Equal(a.Filters, b.Filters) && slices.Equal(a.Repositories, b.Repositories)
	same := func(checks ...result.CheckName) bool {
		return sameEstate && !slices.ContainsFunc(checks, func(name result.CheckName) bool { return !slices.Equal(reach(now, name), reach(then, name)) })
	}
	add(same(result.CheckStates, result.CheckInventory), result.MeasureManaged, result.MeasureUnmanaged, result.MeasureMissing)
	add(same(result.CheckRoots, result.CheckStates, result.CheckBackend, result.CheckSecrets, result.CheckCredentials, result.CheckPolicy),
		result.MeasureUrgent, result.MeasureFindings)
	add(same(result.CheckStates, result.CheckSecrets), result.MeasureSecrets)
	add(sameEstate, result.MeasureGaps)
	return progress
}

var figures = regexp.MustCompile(`[\d,]+|s\b`)

// reach describes how far a check got: its outcome, what it set out to read, and what it could not.
func reach(doc *result.Document, name result.CheckName) (marks []string) {
	for _, check := range doc.Scope.Checks {
		if check.Name != name {
			continue
		}
		marks = append(marks, string(check.Outcome))
		switch name {
		case result.CheckInventory:
			// A release that lists more types finds more.
			marks = append(marks, check.Detail)
		case result.CheckSecrets:
			// The kinds of source count, and not how many commits there are by now.
			marks = append(marks, figures.ReplaceAllString(check.Detail, ""))
		}
	}
	for _, gap := range doc.Gaps {
		if gap.Check == name {
			marks = append(marks, gap.Repository+" "+gap.Account+" "+gap.Region+" "+gap.Scope)
		}
	}
	slices.Sort(marks)
	return marks
}

func tally(doc *result.Document) map[result.MeasureName]int {
	n := map[result.MeasureName]int{}
	if c := doc.Coverage; c != nil {
		n[result.MeasureManaged], n[result.MeasureUnmanaged], n[result.MeasureMissing] = c.Managed, c.Unmanaged, c.Missing
	}
	for _, f := range doc.Findings {
		if f.Accepted == "" {
			n[result.MeasureFindings]++
			if f.Severity.Rank() >= result.High.Rank() {
				n[result.MeasureUrgent]++
			}
		}
	}
	counted := map[int]bool{}
	for _, s := range doc.Secrets {
		if s.Accepted == "" && s.Status != result.SecretRevoked && (s.Group == 0 || !counted[s.Group]) {
			counted[s.Group] = true
			n[result.MeasureSecrets]++
		}
	}
	for _, gap := range doc.Gaps {
		// Plans have a baseline of their own, and not every audit runs them.
		if gap.Check != result.CheckDrift {
			n[result.MeasureGaps]++
		}
	}
	return n
}
