package merge_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/takeover/takeover/internal/audit/merge"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func merged(t failer, docs ...*result.Document) *result.Document {
	t.Helper()
	doc, err := merge.Documents(docs)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return doc
}

func equal[T any](t failer, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func each[T, V any](rows []T, value func(T) V) (values []V) {
	for _, row := range rows {
		values = append(values, value(row))
	}
	return values
}

func gapScopes(doc *result.Document) []string {
	return each(doc.Gaps, func(g result.Gap) string { return g.Scope })
}

func TestEachAccountAnswersForItsOwn(t *testing.T) {
	doc := merged(t, pair.audit(staging), pair.audit(prod), pair.audit(sandbox))
	equal(t, "coverage", *doc.Coverage, result.Coverage{Managed: 2, Unmanaged: 3, Missing: 2, Percent: 28.5})
	equal(t, "gaps", doc.Gaps, []result.Gap{})
	equal(t, "scope", doc.Scope, result.Scope{Accounts: []string{prod, staging, sandbox}, Regions: []string{"us-east-1"}, Checks: []result.Check{
		{Name: result.CheckStates, Outcome: result.Complete, Detail: "2 of 2 known states read"},
		{Name: result.CheckInventory, Outcome: result.Complete, Detail: "9 types in 1 region of 3 accounts"},
	}})
	equal(t, "findings", each(doc.Findings, func(f result.Finding) string { return f.ID }),
		[]string{"root-" + prod, "root-" + staging, "root-" + sandbox, "bucket-" + prod, "code"})
	equal(t, "rows", []int{len(doc.Secrets), len(doc.Credentials), len(doc.Access.Accounts), len(doc.Access.CI)}, []int{3, 3, 3, 1})
}

func TestAnAbsentAccountStaysOneGap(t *testing.T) {
	doc := merged(t, pair.audit(prod), pair.audit(sandbox))
	equal(t, "gaps", gapScopes(doc), []string{"account " + staging})
	equal(t, "unchecked", doc.Coverage.Unchecked, 2)
	equal(t, "inventory", doc.Scope.Checks[1].Outcome, result.Partial)

	doc = merged(t, pair.audit(sandbox), pair.audit("444444444444"))
	equal(t, "warned, and in doubt", doc.Scope.Warning != "" && doc.Coverage.LowerBound, true)
}

func TestMissingTakesItsOwnAccountsWord(t *testing.T) {
	wrong := pair.audit(prod)
	wrong.Resources[3].Status = result.Missing
	equal(t, "missing", merged(t, wrong, pair.audit(sandbox)).Coverage.Missing, 1)
}

func TestUnreadStates(t *testing.T) {
	doc := merged(t, pair.audit(prod, staging), pair.audit(staging, prod))
	equal(t, "each reads its own", doc.Coverage, merged(t, pair.audit(prod), pair.audit(staging)).Coverage)
	equal(t, "gaps", gapScopes(doc), nil)

	doc = merged(t, pair.audit(prod), pair.audit(staging, staging))
	equal(t, "in doubt without its own state", doc.Coverage.LowerBound, true)
	equal(t, "gaps", gapScopes(doc), []string{stateOf(staging), "account " + staging})

	unplaced := pair.audit(prod, staging)
	unplaced.Resources[0].Status, unplaced.Resources[0].Account = result.Unchecked, ""
	equal(t, "in doubt for an instance of any account", merged(t, unplaced, pair.audit(staging, prod)).Coverage.LowerBound, true)
}

func TestANameInTwoAccountsIsUncertain(t *testing.T) {
	other := pair.audit(staging)
	other.Resources[1].Status, other.Resources[1].Account, other.Resources[1].Reason = result.Managed, staging, ""
	doc := merged(t, pair.audit(prod), other)
	doubted := slices.DeleteFunc(doc.Resources, func(r result.Resource) bool { return !r.Uncertain })
	equal(t, "uncertain", each(doubted, func(r result.Resource) string { return r.Address }), []string{"aws_sqs_queue.q[1]"})
}

func TestTheIssuersWordWins(t *testing.T) {
	other, issuer := pair.audit(prod, staging), pair.audit(staging, prod)
	other.Secrets[0].Live, other.Secrets[0].Severity, other.Secrets[0].Status = new(true), result.Critical, result.SecretLive
	issuer.Secrets[0].Live, issuer.Secrets[0].Severity, issuer.Secrets[0].Status = new(false), result.Low, result.SecretRevoked
	issuer.Secrets[1].Group = 1
	equal(t, "secrets", each(merged(t, other, issuer).Secrets, func(s result.Secret) string { return fmt.Sprint(s.ID, " ", s.Group, s.Status) }),
		[]string{"in" + prod + " 1", "in" + staging + " 2", "leak 2revoked"})
}

func TestRunsOfOneAccount(t *testing.T) {
	first, west, later := pair.audit(prod), pair.audit(prod), pair.audit(prod)
	equal(t, "the same twice", merged(t, first, pair.audit(prod)), first)
	west.Scope.Regions = []string{"us-west-2"}
	doc := merged(t, first, west)
	equal(t, "other regions", doc.Coverage, first.Coverage)
	equal(t, "findings keep their IDs", doc.Findings, first.Findings)
	later.GeneratedAt, later.Findings = later.GeneratedAt.Add(time.Hour), later.Findings[1:]
	equal(t, "a later run", merged(t, first, later), later)
}

func TestWhatTheRestOfTheCheckoutManagesCounts(t *testing.T) {
	first, west, other := pair.audit(prod), pair.audit(prod), pair.audit(staging)
	west.Scope.Regions = []string{"us-west-2"}
	first.Coverage.ManagedElsewhere, west.Coverage.ManagedElsewhere, other.Coverage.ManagedElsewhere = 2, 1, 1
	want := result.Coverage{Managed: 5, ManagedElsewhere: 3, Unmanaged: 2, Missing: 2, Percent: 55.5}
	equal(t, "two accounts", *merged(t, first, other).Coverage, want)
	equal(t, "an account twice", merged(t, west, other, first).Coverage.ManagedElsewhere, 3)
}

func TestTheWholePlanStands(t *testing.T) {
	failed, whole := pair.audit(prod), pair.audit(staging)
	failed.Drift = &result.Drift{Plans: []result.Plan{{Root: "live", Workspace: "default", Outcome: result.NotRun}}}
	failed.Gaps = append(failed.Gaps, result.Gap{Check: result.CheckDrift, Scope: "plan of live"})
	whole.Drift = &result.Drift{Plans: []result.Plan{{Root: "live", Workspace: "default", Outcome: result.Complete, Changes: 1}}}
	whole.Changes = []result.Change{{Root: "live", Workspace: "default", Address: "aws_vpc.a"}}
	doc := merged(t, failed, whole)
	equal(t, "plans", doc.Drift.Plans, whole.Drift.Plans)
	equal(t, "changes", doc.Changes, whole.Changes)
	equal(t, "gaps", gapScopes(doc), nil)
}

func TestRefusals(t *testing.T) {
	for reason, spoil := range map[string]func(*result.Document){
		"redacted":           func(d *result.Document) { d.Scope.Redacted = true },
		"schema_version 2":   func(d *result.Document) { d.SchemaVersion = 2 },
		"other repositories": func(d *result.Document) { d.Roots[0].Path = "elsewhere" },
		"not the result":     func(d *result.Document) { d.Backups = []result.Backup{{}} },
	} {
		bad := pair.audit(staging)
		spoil(bad)
		_, err := merge.Documents([]*result.Document{pair.audit(prod), bad})
		if refused, ok := errors.AsType[*merge.Error](err); !ok || refused.Index != 1 || !strings.Contains(refused.Reason, reason) {
			t.Errorf("%s: got %v", reason, err)
		}
		equal(t, "alone", merged(t, bad), bad)
	}
}

func TestEveryFormatTellsAccountsApart(t *testing.T) {
	doc := merged(t, pair.audit(prod), pair.audit(staging))
	for _, format := range []report.Format{report.Table, report.Markdown, report.HTML} {
		var out strings.Builder
		if err := report.Render(&out, doc, report.Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"Accounts " + prod + ", " + staging, "33.3%", "of account", "Root user has"} {
			if !strings.Contains(strings.ToLower(out.String()), strings.ToLower(want)) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestOrderAndRepetitionChangeNothing(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	account := rapid.SampledFrom([]string{prod, staging, sandbox})
	rapid.Check(t, func(t *rapid.T) {
		docs := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) *result.Document {
			doc := pair.audit(account.Draw(t, "account"), rapid.SliceOfN(account, 0, 2).Draw(t, "denied")...)
			doc.Scope.Regions = []string{rapid.SampledFrom([]string{"us-east-1", "us-west-2"}).Draw(t, "region")}
			return doc
		}), 1, 5).Draw(t, "docs")
		before := text(docs)
		doc := merged(t, docs...)
		equal(t, "shuffled", merged(t, rapid.Permutation(docs).Draw(t, "order")...), doc)
		equal(t, "doubled", merged(t, slices.Concat(docs, docs)...), doc)
		equal(t, "with itself", merged(t, doc, doc), doc)
		equal(t, "inputs", text(docs), before)
		rows := each(doc.Resources, func(r result.Resource) string { return r.State + r.Address + r.Account })
		equal(t, "distinct rows", len(slices.Compact(slices.Sorted(slices.Values(rows)))), len(rows))
		equal(t, "rows with its parts again", len(merged(t, append(docs, doc)...).Resources), len(rows))
	})
}

// Every run reads every state, so each of the 20 documents has 50,000 rows.
func BenchmarkTwentyAccounts(b *testing.B) {
	e := estate{size: 2500}
	for i := range 20 {
		e.accounts = append(e.accounts, fmt.Sprintf("%012d", i+1))
	}
	docs := each(e.accounts, func(account string) *result.Document { return e.audit(account) })
	b.ReportAllocs()
	for b.Loop() {
		equal(b, "managed", merged(b, docs...).Coverage.Managed, 20*2499)
	}
}
