package merge_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/sentence"
	"github.com/takeover/takeover/pkg/result"
)

const prod, staging, sandbox = "111111111111", "222222222222", "333333333333"

// estate has a state for each of some accounts. A state's first instance is gone, and each account has one unmanaged queue.
type estate struct {
	accounts []string
	size     int
	// region is that of the states' queues, if it is not the listed one.
	region string
	// noARNs makes states that name no account, and puts their queues in every account.
	noARNs bool
}

const queue, east = "aws_sqs_queue", "us-east-1"

var (
	pair  = estate{accounts: []string{prod, staging}, size: 2}
	types = cloud.Index(&cloud.Type{Name: queue})
)

func stateOf(account string) string { return "s3://states/" + account }

// audit is what a run in one account says, if it is denied the states of some accounts.
// Its resources, their gaps and its warning come from the inventory check itself.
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
	var stored []tfstate.Stored
	for _, owner := range e.accounts {
		state := result.State{Location: stateOf(owner), Root: "live", Workspace: owner, Status: result.StateRead}
		if slices.Contains(denied, owner) {
			state.Status = result.StateUnread
			gap := phrase.Gap(phrase.Verbatim(state.Location), phrase.Verbatim("denied"), "")
			addGap(doc, result.CheckStates, gap.OfState(state.Location))
		} else {
			stored = append(stored, tfstate.Stored{Row: state, State: e.state(owner)})
			doc.Secrets = append(doc.Secrets, result.Secret{
				ID: "in" + owner, Source: result.SourceState, State: state.Location, Severity: result.Medium, Group: len(doc.Secrets) + 1,
			})
		}
		doc.States = append(doc.States, state)
	}
	unread := len(stored) < len(e.accounts)
	verdict := match.Compare(match.Input{
		Types: types, StateResources: types.StateResources(stored), Listings: e.listings(account), StatesUnread: unread,
	})
	doc.Resources, doc.Coverage = verdict.Resources, &verdict.Coverage
	sentence.WarnWrongAccount(&doc.Scope, account, verdict.StateAccounts)
	for _, gap := range verdict.Gaps {
		addGap(doc, result.CheckInventory, gap)
	}
	outcome := map[bool]result.Outcome{false: result.Complete, true: result.Partial}
	doc.Scope.Checks = []result.Check{
		sentence.Check(result.Check{Name: result.CheckStates, Outcome: outcome[unread]}),
		sentence.Check(result.Check{
			Name: result.CheckInventory, Outcome: outcome[unread || doc.Coverage.Unchecked > 0], Counts: result.Counts{Types: 9, Regions: 1},
		}),
	}
	return doc
}

func addGap(doc *result.Document, check result.CheckName, gap result.Gap) {
	gap.ID, gap.Check = gap.Identity.Scope, check
	doc.Gaps = append(doc.Gaps, gap)
}

func (e estate) state(owner string) *tfstate.State {
	state := &tfstate.State{}
	for i := range e.size {
		attributes := fmt.Sprintf(`{"id": "q%d", "arn": "arn:aws:sqs:%s:%s:q%[1]d"}`, i, cmp.Or(e.region, east), owner)
		if e.noARNs {
			attributes = fmt.Sprintf(`{"id": "q%d"}`, i)
		}
		state.Instances = append(state.Instances, tfstate.Instance{Type: queue, Name: fmt.Sprint("q", i), Attributes: tfstate.ValueOf(attributes)})
	}
	return state
}

func (e estate) listings(account string) *cloud.Listings {
	listing := cloud.Listing{Type: queue, Region: east, Resources: []cloud.Resource{{Key: "by-hand"}}}
	if e.noARNs || slices.Contains(e.accounts, account) && e.region == "" {
		for i := 1; i < e.size; i++ {
			listing.Resources = append(listing.Resources, cloud.Resource{Key: fmt.Sprint("q", i)})
		}
	}
	return &cloud.Listings{Account: account, Regions: []string{east}, All: []cloud.Listing{listing}}
}

// rowOf returns the row of an instance in an account's state.
func rowOf(doc *result.Document, owner, name string) *result.Resource {
	i := slices.IndexFunc(doc.Resources, func(r result.Resource) bool { return r.State == stateOf(owner) && r.Address == queue+"."+name })
	return &doc.Resources[i]
}

func text(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
