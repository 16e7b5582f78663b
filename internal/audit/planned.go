package audit

import (
	"slices"

	"github.com/takeover/takeover/internal/check"
	"github.com/takeover/takeover/pkg/result"
)

// Drift and import run Terraform on what the checks found, so their outcomes come later. Each is finished like an
// account's draft, with a mask that also knows the plans' secrets, and then joins the survey's rows in a new document.

// WithDrift returns the survey's document with the outcome of the plans, in place of the drift check that made none.
func (s *Survey) WithDrift(outcome check.Outcome, mask func(string) string) *result.Document {
	doc := *s.Document
	stateUnread := slices.ContainsFunc(doc.Gaps, func(g result.Gap) bool { return g.Check == result.CheckStates })
	if stateUnread && outcome.Status.Outcome == result.Complete {
		outcome.Status.Outcome = result.Partial
	}
	planned := s.finishPlanned(result.CheckDrift, outcome, mask)
	others := slices.DeleteFunc(slices.Clone(doc.Scope.Checks), func(c result.Check) bool { return c.Name == result.CheckDrift })
	doc.Scope.Checks = slices.Concat(others, planned.Scope.Checks)
	doc.Changes, doc.Drift, doc.Gaps = planned.Changes, planned.Drift, append(slices.Clip(doc.Gaps), planned.Gaps...)
	return &doc
}

// ImportDocument returns the result of an import: its own rows and gaps, with the survey's scope and gaps.
func (s *Survey) ImportDocument(outcome check.Outcome, mask func(string) string) *result.Document {
	outcome.Rows.Imports = append([]result.Import{}, outcome.Rows.Imports...)
	planned := s.finishPlanned(result.CheckInventory, outcome, mask)
	from := s.Document
	doc := &result.Document{
		SchemaVersion: from.SchemaVersion, GeneratedAt: from.GeneratedAt, Scope: from.Scope, Gaps: slices.Clone(from.Gaps),
	}
	// These go into a pull request, and may quote a value that only the plan showed to be secret.
	redact(doc, mask)
	doc.Imports, doc.Pending, doc.Gaps = planned.Imports, planned.Pending, append(doc.Gaps, planned.Gaps...)
	return doc
}

func (s *Survey) finishPlanned(name result.CheckName, outcome check.Outcome, mask func(string) string) *result.Document {
	var draft check.Draft
	draft.Add(name, outcome)
	s.finisher.finish(&draft.Document, mask, s.finisher.locatePlanned)
	return &draft.Document
}
