package audit

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/check/backend"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/text/sentence"
	"github.com/takeover/takeover/pkg/result"
)

// Session is nil if the run did not sign in.
func (s *Survey) Session() *awsclient.Session { return s.read.session }

// SessionIn is nil unless the run signed in to an account.
func (s *Survey) SessionIn(account string) *awsclient.Session {
	for _, session := range append(s.read.otherSessions(), s.read.session) {
		if session != nil && session.Account == account {
			return session
		}
	}
	return nil
}

// SignedIn is the account of the run's own credentials, which plans use too, or "".
func (s *Survey) SignedIn() string {
	if s.read.session == nil {
		return ""
	}
	return s.read.session.Account
}

// Roots are those that --root leaves.
func (s *Survey) Roots() []*tfconfig.Root { return s.read.chosenRoots() }

func (r *readings) chosenRoots() []*tfconfig.Root {
	return slices.DeleteFunc(slices.Clone(r.repository.Roots), func(root *tfconfig.Root) bool {
		return len(r.narrowed) > 0 && !slices.Contains(r.narrowed, root.Path)
	})
}

// ConfigOf returns the config of a root's repository, and the root's path within that.
func (s *Survey) ConfigOf(root string) (recorded *config.Config, path string) {
	if tree, rest, ok := s.Repository.TreeOf(root); ok {
		return s.read.configs[tree.Name], cmp.Or(rest, ".")
	}
	return s.read.config, root
}

// Versioned is true only if the bucket of a state was seen to keep versions. It needs [Options.Drift].
func (s *Survey) Versioned(state result.State) bool {
	return slices.ContainsFunc(s.read.backends.Buckets, func(b backend.Bucket) bool {
		return b.Name == state.Bucket && b.Versioning.Fault == nil && b.Versioning.Value == "Enabled"
	})
}

// AddDrift puts what the plans showed into the document, masked, located and with IDs like its other rows.
func (s *Survey) AddDrift(changes []result.Change, drift *result.Drift, gaps []result.Gap, mask func(string) string) {
	added := &result.Document{Changes: changes, Drift: drift}
	addGaps(added, result.CheckDrift, gaps...)
	maskTexts(reflect.ValueOf(added), mask)
	for _, list := range [][]result.Change{changes, drift.Ignored, drift.Noise} {
		ids := identifiers{}
		for i := range list {
			c := &list[i]
			c.Repository = s.place(&c.Root, &c.File, &c.State)
			c.ID = ids.next(c.Repository+"change", c.Root, c.Workspace, c.Address, c.Deposed)
		}
	}
	for i := range drift.Batches {
		drift.Batches[i].Repository = s.place(&drift.Batches[i].Root)
	}
	for i := range drift.Plans {
		drift.Plans[i].Repository = s.place(&drift.Plans[i].Root, &drift.Plans[i].State)
	}
	finish(added)
	s.read.acceptGaps(added)

	doc := s.Document
	doc.Changes, doc.Drift, doc.Gaps = changes, drift, append(doc.Gaps, added.Gaps...)
	doc.Scope.Checks = append(slices.DeleteFunc(doc.Scope.Checks, func(c result.Check) bool { return c.Name == result.CheckDrift }), driftCheck(doc))
}

// place makes a root and other paths relative to the root's repository, and returns its name.
func (s *Survey) place(root *string, others ...*string) string {
	tree, _, ok := s.Repository.TreeOf(*root)
	if !ok || tree.Name == "" {
		return ""
	}
	relate(tree.Path, append(others, root)...)
	return tree.Name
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
