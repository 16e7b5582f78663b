package saved

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/takeover/takeover/internal/audit/merge"
	"github.com/takeover/takeover/pkg/result"
)

func released(t *testing.T, name string) *result.Document {
	t.Helper()
	_, doc, err := Read(filepath.Join("testdata", "v1", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

var withoutSentences = cmp.Options{
	cmpopts.IgnoreFields(result.Check{}, "Detail"),
	cmpopts.IgnoreFields(result.Resource{}, "Reason"),
	cmpopts.IgnoreFields(result.Gap{}, "Scope", "Reason", "Fix"),
}

func TestOldResultsMergeAsTheyDid(t *testing.T) {
	for want, other := range map[string]string{"merged": "staging", "merged-wrong-account": "wrong-account"} {
		got, err := merge.Documents([]*result.Document{released(t, "prod"), released(t, other)})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(released(t, want), got, withoutSentences); diff != "" {
			t.Errorf("%s (-want +got):\n%s", want, diff)
		}
	}
}

func TestOldRowsGetTheirKinds(t *testing.T) {
	for _, name := range []string{"prod", "wrong-account", "merged"} {
		doc := released(t, name)
		for _, check := range doc.Scope.Checks {
			if check.Kind == "" {
				t.Errorf("%s: no kind for %q", name, check.Detail)
			}
		}
		for _, row := range doc.Resources {
			if row.Reason != "" && row.Kind == "" && row.Deposed == "" && !row.AmbiguousAccount {
				t.Errorf("%s: no kind for %q", name, row.Reason)
			}
		}
		saved, _ := json.Marshal(doc)
		again, _ := decode(saved)
		if diff := cmp.Diff(doc, again); diff != "" {
			t.Errorf("%s, saved and read again:\n%s", name, diff)
		}
	}
}

// TestRareOldWording covers what the recorded results lack.
func TestRareOldWording(t *testing.T) {
	want := &result.Document{
		Scope: result.Scope{Checks: []result.Check{
			{
				Name:   result.CheckInventory,
				Detail: "the listing of Config aggregator all in 2 regions of 3 accounts, not each in every region; 1 resource unchecked",
				Kind:   result.DetailCounted, Index: "Config aggregator all", UnevenRegions: true,
				Counts: result.Counts{Regions: 2, Accounts: 3, Unchecked: 1},
			},
			{
				Name: result.CheckPolicy, Detail: "6 documents: 3 fully, 2 partly, 1 not at all; 4 validated by AWS",
				Kind: result.DetailValidated, Counts: result.Counts{Full: 3, Partial: 2, Unchecked: 1, Validated: 4},
			},
			{Name: result.CheckBackend, Detail: "the code only, not the buckets", Kind: result.DetailCodeOnly},
			{
				Name: result.CheckDrift, Outcome: result.NotRun, Detail: "0 whole plans for 1 workspace",
				Kind: result.DetailCounted, Counts: result.Counts{Workspaces: 1},
			},
		}},
		Resources: []result.Resource{
			{
				Status: result.Unmanaged,
				Reason: "added to aws_vpc.a outside Terraform; its owner may be among the unread aws_lb; " +
					"an index cannot tell whether AWS or a service made it",
				Kind: result.ReasonAddedByHand, Cause: "aws_vpc.a", UnreadOwner: "aws_lb", FromIndex: true,
			},
			{Status: result.Unmanaged, Reason: "its owner may be among the unread aws_lb", UnreadOwner: "aws_lb"},
			{
				Status: result.Managed, Address: "aws_security_group_rule.a",
				Reason: "deposed object 1a; 1 of its 3 parts could not be checked: access denied to ec2:X",
				Kind:   result.ReasonPartsUnread, Cause: "access denied to ec2:X", Deposed: "1a", AbsentParts: 1, Parts: 3,
			},
			{
				Status: result.Owned, Reason: "part of aws_vpc vpc-1: made by stack net; or added to it by hand",
				Kind: result.ReasonPerhapsPart, Cause: "made by stack net",
			},
			{
				Status: result.Manual, Reason: "part of aws_vpc vpc-1: ignored by .driftignore:3: old",
				Kind: result.ReasonParentIgnored, Cause: "old",
			},
		},
		Secrets: []result.Secret{
			{Evidence: "the same value is in git history; IAM says that key …ABCD is active", KeyActive: true},
			{Evidence: "IAM says that key …ABCD is inactive"},
		},
		Gaps: []result.Gap{
			{Check: result.CheckDrift, Scope: "plan of live/app", Root: "live/app", Workspace: "default"},
			{Check: result.CheckDrift, Scope: "plan of live, workspace prod", Root: "live", Workspace: "prod"},
			{Check: result.CheckInventory, Scope: "aws_iam_role", Type: "aws_iam_role"},
			{Reason: "the table may be in another account", Kind: result.GapTableElsewhere, ScopeKind: "lock-table"},
			{
				Reason: "2 resources not found may be in another region, since the state names none",
				Kind:   result.GapNoRegion, ScopeKind: "resource-region", Resources: 2,
			},
		},
	}
	got := &result.Document{}
	for _, c := range want.Scope.Checks {
		got.Scope.Checks = append(got.Scope.Checks, result.Check{Name: c.Name, Outcome: c.Outcome, Detail: c.Detail})
	}
	for _, r := range want.Resources {
		got.Resources = append(got.Resources, result.Resource{Status: r.Status, Address: r.Address, Reason: r.Reason})
	}
	for _, s := range want.Secrets {
		got.Secrets = append(got.Secrets, result.Secret{Evidence: s.Evidence})
	}
	for i, g := range want.Gaps {
		got.Gaps = append(got.Gaps, result.Gap{Check: g.Check, Scope: g.Scope, Reason: g.Reason})
		want.Gaps[i].Identity.Scope = g.Scope
	}
	migrate(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
