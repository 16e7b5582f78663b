package audit

import (
	"slices"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/check"
	"github.com/takeover/takeover/internal/text/sentence"
	"github.com/takeover/takeover/pkg/result"
)

// Session is nil if the run did not sign in.
func (s *Survey) Session() *awsclient.Session { return s.Input.Session }

// Versioned is true only if the bucket of a state was seen to keep versions. It needs [Options.Drift].
func (s *Survey) Versioned(state result.State) bool { return s.VersionedBuckets[state.Bucket] }

// AddDrift puts what the plans showed into the document, masked, located and with IDs like its other rows.
func (s *Survey) AddDrift(changes []result.Change, drift *result.Drift, gaps []result.Gap, mask func(string) string) {
	var added check.Draft
	added.Add(result.CheckDrift, check.Outcome{Rows: result.Document{Changes: changes, Drift: drift}, Gaps: gaps})
	s.finisher.finish(&added.Document, mask, s.finisher.locatePlanned)
	doc := s.Document
	doc.Changes, doc.Drift, doc.Gaps = changes, drift, append(doc.Gaps, added.Gaps...)
	doc.Scope.Checks = append(slices.DeleteFunc(doc.Scope.Checks, func(c result.Check) bool { return c.Name == result.CheckDrift }), driftCheck(doc))
}

// LocateImports makes each import's file relative to its own repository.
func (s *Survey) LocateImports(imports []result.Import) {
	s.finisher.locatePlanned(&result.Document{Imports: imports})
}

func driftCheck(doc *result.Document) result.Check {
	check := sentence.Check(result.Check{Name: result.CheckDrift, Outcome: result.Partial, Counts: sentence.PlanCounts(doc.Drift.Plans)})
	whole := check.Counts.Plans
	switch {
	case whole == 0 && len(doc.Changes) == 0:
		check.Outcome = result.NotRun
	case whole == len(doc.Drift.Plans) && !slices.ContainsFunc(doc.Gaps, func(g result.Gap) bool {
		return g.Check == result.CheckDrift || g.Check == result.CheckStates
	}):
		check.Outcome = result.Complete
	}
	return check
}
