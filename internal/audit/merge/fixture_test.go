package merge_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/pkg/result"
)

const prod, staging, sandbox = "111111111111", "222222222222", "333333333333"

// estate has a state for each of some accounts. A state's first instance is gone, and each account has one unmanaged queue.
type estate struct {
	accounts []string
	size     int
}

var pair = estate{[]string{prod, staging}, 2}

func stateOf(account string) string { return "s3://states/" + account }

// audit is what a run in one account says, if it is denied the states of some accounts.
func (e estate) audit(account string, denied ...string) *result.Document {
	doc := &result.Document{
		SchemaVersion: result.SchemaVersion, GeneratedAt: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), Gaps: []result.Gap{},
		Scope: result.Scope{Account: account, Regions: []string{"us-east-1"}}, Roots: []result.Root{{Path: "live"}},
		Findings: []result.Finding{
			{ID: "root", Rule: "access.root-mfa", Subject: "root user", Severity: result.High, Account: account},
			{ID: "bucket", Rule: "backend.versioning", Subject: "s3://states", Severity: result.High},
			{ID: "code", Rule: "policy.operator", Subject: "aws_iam_policy.a", Severity: result.Medium, File: "live/main.tf"},
		},
		Secrets:     []result.Secret{{ID: "leak", Source: result.SourceHistory, File: "old.tfstate", Severity: result.High, Status: result.SecretUnknown, Group: 1}},
		Credentials: []result.Credential{{User: "ci", Key: "…ABCD", Account: account}},
		Access:      &result.Access{Root: &result.RootUser{}, Users: []result.User{{Name: "ci"}}, CI: []result.Pipeline{{File: "ci.yml"}}},
	}
	if account == prod {
		doc.Findings[1].Account = prod
	}
	var described []string
	for _, owner := range e.accounts {
		state := result.State{Location: stateOf(owner), Root: "live", Workspace: owner, Status: result.StateRead}
		if slices.Contains(denied, owner) {
			state.Status = result.StateUnread
			doc.Gaps = append(doc.Gaps, result.Gap{ID: "denied" + owner, Check: result.CheckStates, Scope: state.Location, State: state.Location, Reason: "access denied"})
		} else {
			described = append(described, owner)
			e.judge(doc, owner)
		}
		doc.States = append(doc.States, state)
	}
	if len(described) > 0 && !slices.Contains(described, account) {
		doc.Scope.Warning = fmt.Sprintf("The credentials are for account %s, but the states describe %s. Nothing is called missing.", account, described[0])
	}
	unread := len(described) < len(e.accounts)
	doc.Resources = append(doc.Resources, result.Resource{
		Status: result.Unmanaged, Type: "aws_sqs_queue", ID: "by-hand", Account: account, Severity: result.Low, Uncertain: unread || doc.Scope.Warning != ""})
	doc.Coverage = new(match.Count(doc.Resources))
	outcome := map[bool]result.Outcome{false: result.Complete, true: result.Partial}
	doc.Scope.Checks = []result.Check{
		{Name: result.CheckStates, Outcome: outcome[unread]},
		{Name: result.CheckInventory, Outcome: outcome[unread || doc.Coverage.Unchecked > 0], Detail: "9 types in 1 region"},
	}
	return doc
}

func (e estate) judge(doc *result.Document, owner string) {
	for i := range e.size {
		row := result.Resource{Status: result.Managed, Type: "aws_sqs_queue", ID: fmt.Sprint("q", i), Address: fmt.Sprintf("aws_sqs_queue.q[%d]", i), State: stateOf(owner), Account: owner}
		if owner != doc.Scope.Account {
			row.Status, row.Reason = result.Unchecked, match.OtherAccount(owner)
		} else if i == 0 {
			row.Status, row.Severity = result.Missing, result.Medium
		}
		doc.Resources = append(doc.Resources, row)
	}
	doc.Secrets = append(doc.Secrets, result.Secret{ID: "in" + owner, Source: result.SourceState, State: stateOf(owner), Severity: result.Medium, Group: len(doc.Secrets) + 1})
	if owner != doc.Scope.Account {
		doc.Gaps = append(doc.Gaps, result.Gap{ID: "away" + owner, Check: result.CheckInventory, Scope: "account " + owner, Account: owner,
			Reason: fmt.Sprintf("the states hold %d resources there, and the credentials are for account %s", e.size, doc.Scope.Account)})
	}
}

func text(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
