package backend

import (
	"context"
	"fmt"
	"slices"

	"github.com/takeover/takeover/internal/check"
	"github.com/takeover/takeover/internal/check/remotestate"
	"github.com/takeover/takeover/internal/check/rule"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

// Check is the check of the backends, and of the remote states that the roots read.
type Check struct{ facts Facts }

// Name implements [check.Check].
func (*Check) Name() result.CheckName { return result.CheckBackend }

// Rules implements [check.Check].
func (*Check) Rules() []rule.Rule { return slices.Concat(Rules, remotestate.Rules) }

// Operations implements [check.Check].
func (*Check) Operations() check.Operations { return check.Operations{Backend: Operations} }

// Read reads the buckets and lock tables, each with the session that read its states.
func (c *Check) Read(ctx context.Context, in *check.Input) error {
	c.facts = Read(ctx, Options{
		Repository: in.Repository, Found: in.Found, Session: in.Session, NoSession: in.NoSession,
		Include: in.Filter.Includes, Run: in.Run,
	})
	return nil
}

// ReadAccount reads nothing.
func (c *Check) ReadAccount(_ context.Context, in *check.Input, account *check.Account) check.Judge {
	return func(draft *check.Draft) (out check.Outcome, _ error) {
		out.Findings, out.Gaps = Judge(c.facts)
		for i := range out.Findings {
			f := &out.Findings[i]
			if deleted := draft.Deleted[f.Subject]; f.Rule == "state.orphan" && len(deleted) > 0 {
				f.Message += fmt.Sprintf(" AWS no longer has %s.", words.Some(deleted, 5))
			}
		}
		index := remotestate.NewIndex(in.Repository.AllRoots(), in.Found.Listings)
		for _, root := range in.Roots() {
			_, findings := index.Judge(root)
			out.Findings = append(out.Findings, findings...)
		}
		counts := result.Counts{Buckets: len(c.facts.Buckets), LockTables: len(c.facts.Tables)}
		out.Status = check.Ran(draft.StatesIncomplete(), counts)
		if account.Session == nil {
			out.Status.Kind, out.Status.Counts = result.DetailCodeOnly, result.Counts{}
		}
		return out, nil
	}
}

// VersionedBuckets returns the state buckets that were seen to keep versions.
func (c *Check) VersionedBuckets() map[string]bool {
	versioned := map[string]bool{}
	for _, b := range c.facts.Buckets {
		versioned[b.Name] = b.Versioning.Fault == nil && b.Versioning.Value == "Enabled"
	}
	return versioned
}
