package access

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/takeover/takeover/internal/check"
	"github.com/takeover/takeover/internal/check/rule"
	"github.com/takeover/takeover/internal/git/checkout"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/sentence"
	"github.com/takeover/takeover/pkg/result"
)

// Check is the credentials check: who can sign in to an account, and with what.
type Check struct {
	ci     []CIFile
	ciGaps []result.Gap
	// keyStates are the states that hold an access key.
	keyStates []tfstate.Stored
}

// Name implements [check.Check].
func (*Check) Name() result.CheckName { return result.CheckCredentials }

// Rules implements [check.Check].
func (*Check) Rules() []rule.Rule { return Rules }

// Operations implements [check.Check].
func (*Check) Operations() check.Operations {
	return check.Operations{Account: slices.Concat(Operations, AccountOperations), Shared: SharedOperations}
}

// Read reads CI's files, and finds the states that hold access keys.
func (c *Check) Read(_ context.Context, in *check.Input) error {
	isKey := func(instance tfstate.Instance) bool { return instance.Type == "aws_iam_access_key" }
	c.keyStates = slices.DeleteFunc(in.AllStates(), func(stored tfstate.Stored) bool {
		return stored.State == nil || !slices.ContainsFunc(stored.State.Instances, isKey)
	})
	seen := map[string]bool{}
	for _, tree := range in.Repository.Trees() {
		// CI's files sit at the top of a checkout, of which the code may be one directory.
		home := in.Repository.TreeDir(tree)
		top, _ := checkout.Top(home)
		for _, dir := range []string{home, top} {
			up, err := filepath.Rel(home, dir)
			if err != nil || seen[dir] {
				continue
			}
			seen[dir] = true
			files, gaps := ReadCI(dir, filepath.ToSlash(up))
			for _, file := range files {
				file.Path, file.Cited = path.Join(tree.Path, file.Path), path.Join(tree.Name, file.Cited)
				c.ci = append(c.ci, file)
			}
			c.ciGaps = append(c.ciGaps, check.InRepository(tree, gaps)...)
		}
	}
	return nil
}

// ReadAccount reads the account's access keys, users and roles.
func (c *Check) ReadAccount(ctx context.Context, _ *check.Input, account *check.Account) check.Judge {
	facts := Input{Now: time.Now()}
	var keys Keys
	if session := account.Session; session != nil {
		facts.Credentials = session.Credentials
		parallel.Do(func() { keys = account.Keys() }, func() { facts.Account = ReadAccount(ctx, session) })
	}
	return func(*check.Draft) (out check.Outcome, _ error) {
		facts.Keys, facts.KeysComplete = Credentials(keys, c.keyStates), keys.Complete
		out.Gaps = slices.Concat(keys.Gaps, facts.Account.Gaps)
		if account.Session == nil {
			out.Gaps = append(out.Gaps, account.NoSession.Gap(phrase.New("identities", "IAM access keys, users and roles")))
		}
		// CI is not compared with an account of which only an index was read.
		if account.Session != nil || account.Indexed == nil {
			facts.CI, out.Gaps = c.ci, append(out.Gaps, c.ciGaps...)
		}
		out.Rows.Credentials = facts.Keys
		out.Rows.Access, out.Findings = Judge(facts)
		counts := result.Counts{Users: len(out.Rows.Access.Users), AccessKeys: len(facts.Keys), CIFiles: len(facts.CI)}
		out.Status = check.Ran(false, counts)
		if account.Session == nil {
			out.Status = sentence.Skipped(c.Name(), account.NoSession.Reason.String())
		}
		return out, nil
	}
}
