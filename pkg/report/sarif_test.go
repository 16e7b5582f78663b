package report_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/report/schematest"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

type sarifRun struct {
	Invocations []struct{ ExecutionSuccessful bool }
	Results     []struct {
		RuleID, Level string
		Message       struct{ Text string }
		Locations     []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           struct{ StartLine int }
			}
		}
		PartialFingerprints map[string]string
		Suppressions        []struct{ Justification string }
	}
}

func sarifOf(t *testing.T, doc *result.Document) sarifRun {
	t.Helper()
	var log struct{ Runs []sarifRun }
	if err := json.Unmarshal([]byte(render(t, doc, report.Options{Format: report.SARIF})), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func everyKindOfRow() *result.Document {
	return &result.Document{
		Roots:  []result.Root{{Path: "app", Backend: result.Backend{File: "app/backend.tf", Line: 3}}},
		States: []result.State{{Location: "s3://b/k", Root: "app"}},
		Findings: []result.Finding{
			{Rule: "a.b", Severity: result.Critical, Accepted: "known", Subject: "app"},
			{Rule: "a.b", Severity: result.High, Subject: "[x](0) {0}", Message: "m", File: "c:é #1%/a.tf", Line: 7},
			{Rule: "a.c", Severity: result.High, File: "../outside.tf", Line: 9},
		},
		Secrets: []result.Secret{{Severity: result.Critical, Source: result.SourceHistory, File: "old.tfvars", Line: 40}},
		Changes: []result.Change{{Severity: result.Medium, Root: "app", Address: "aws_vpc.a"}},
		Resources: []result.Resource{
			{Status: result.Managed, ID: "a"},
			{Status: result.Missing, Severity: result.Medium, ID: "b", State: "s3://b/k"},
			{Status: result.Unmanaged, Severity: result.Low, ID: "c"},
			{Status: result.Unmanaged, ID: "d", Ignored: ".driftignore:2"},
		},
	}
}

func TestSARIFIsValid(t *testing.T) {
	validate := schematest.SARIF(t)
	if validate(`{"version":"2.1.0","runs":[{}]}`) == nil {
		t.Fatal("the schema accepts a run without a tool")
	}
	for _, doc := range []*result.Document{{}, estate(t), everyKindOfRow()} {
		if err := validate(render(t, doc, report.Options{Format: report.SARIF})); err != nil {
			t.Error(err)
		}
	}
}

func TestSARIFPlacesEveryRow(t *testing.T) {
	var got strings.Builder
	results := sarifOf(t, everyKindOfRow()).Results
	for _, r := range results {
		at := r.Locations[0].PhysicalLocation
		fmt.Fprintln(&got, r.RuleID, r.Level, at.ArtifactLocation.URI, at.Region.StartLine, r.Suppressions)
	}
	equal(t, `secret.critical error old.tfvars 1 []
a.b error c%3A%C3%A9%20%231%25/a.tf 7 []
a.c error INFRA-STATE.md 1 []
change.medium warning app/backend.tf 3 []
missing.medium warning app/backend.tf 3 []
unmanaged.low note INFRA-STATE.md 1 []
a.b error app/backend.tf 3 [{known}]
unmanaged.low note INFRA-STATE.md 1 [{ignored by .driftignore:2}]
`, got.String())
	equal(t, `\[x\](0) {{0}}: m`, results[1].Message.Text)
}

func TestSARIFFingerprintsSurviveMovedLines(t *testing.T) {
	moved := everyKindOfRow()
	moved.Findings[1].Line, moved.Findings[1].Message, moved.Roots[0].Backend.Line = 70, "reworded", 30
	after, seen := sarifOf(t, moved).Results, map[string]bool{"": true}
	for i, r := range sarifOf(t, everyKindOfRow()).Results {
		hash := r.PartialFingerprints["primaryLocationLineHash"]
		if seen[hash] || hash != after[i].PartialFingerprints["primaryLocationLineHash"] {
			t.Errorf("%s: the fingerprint %q is shared or changed", r.RuleID, hash)
		}
		seen[hash] = true
	}
}

func TestSARIFSucceedsAndNotesWhatWasNotRead(t *testing.T) {
	for i, doc := range []*result.Document{
		{}, {Gaps: []result.Gap{{Accepted: "known"}}},
		{Gaps: []result.Gap{{Scope: "s3", Reason: "denied"}}}, {Scope: result.Scope{Warning: "another account"}},
	} {
		run, got := sarifOf(t, doc), ""
		if !run.Invocations[0].ExecutionSuccessful {
			t.Errorf("%+v: executionSuccessful is false", doc)
		}
		for _, r := range run.Results {
			got += fmt.Sprintln(r.RuleID, r.Level, r.Locations[0].PhysicalLocation.ArtifactLocation.URI, r.Message.Text)
		}
		equal(t, []string{"", "", "gap note INFRA-STATE.md Not read: s3: denied\n", "gap note INFRA-STATE.md another account\n"}[i], got)
	}
}

func TestSARIFKeepsTheMostUrgentWithinTheLimit(t *testing.T) {
	doc := &result.Document{Resources: make([]result.Resource, 25_001)}
	for i := range doc.Resources {
		doc.Resources[i] = result.Resource{Status: result.Unmanaged, Severity: result.Low}
	}
	doc.Resources[25_000].Severity = result.High
	for all, want := range map[bool]int{false: 25_000, true: 25_001} {
		text := render(t, doc, report.Options{Format: report.SARIF, All: all})
		if strings.Count(text, `"ruleId"`) != want || !strings.Contains(text, "unmanaged.high") || strings.Contains(text, "Left out 1 result") == all {
			t.Errorf("with All %t, want %d results, and word of any left out", all, want)
		}
	}
}
