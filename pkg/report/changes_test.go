package report_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

func planned(t *testing.T) *result.Document {
	doc := estate(t)
	doc.Changes = []result.Change{{
		Root: "prod", Address: "aws_security_group.web", Action: "update", Cause: "cloud", Severity: result.Critical, Batch: 1, Recommendation: "revert",
		Attributes: []result.AttributeChange{{Path: "ingress", Cloud: json.RawMessage(`{"from_port":22,"to_port":22,"protocol":"tcp","self":false,"description":"","cidr_blocks":["0.0.0.0/0"]}`)}},
		ChangedBy:  &result.Actor{User: "sam", Event: "AuthorizeSecurityGroupIngress", Console: true},
	}}
	doc.Drift = &result.Drift{Plans: []result.Plan{{Root: "prod", Outcome: result.Complete, Changes: 1}}}
	return doc
}

func TestPlanPartOutlivesAnAuditWithoutOne(t *testing.T) {
	file := infraState(t, aMonthLater(t), infraState(t, planned(t), infraState(t, estate(t), "")))
	for _, want := range []string{"As planned on 2026-03-02", "This audit ran no plan", `tcp 22: cidr_blocks = ["0.0.0.0/0"]`, "in the console"} {
		if !strings.Contains(file, want) || strings.Contains(file, noPlan) {
			t.Fatalf("want %s in:\n%s", want, file)
		}
	}
}

func TestUnplannedRootIsNotClean(t *testing.T) {
	doc := planned(t)
	doc.Changes, doc.Drift.Plans[0].Outcome, doc.Scope.Checks[6].Outcome = nil, result.NotRun, result.Complete
	if got := render(t, doc, report.Options{}); strings.Contains(got, "No pending changes") || !strings.Contains(got, "not planned") {
		t.Error(got)
	}
}

func TestChangesAreUrgent(t *testing.T) {
	doc := planned(t)
	doc.Secrets, doc.Findings, doc.Scope.Warning = nil, nil, ""
	if got := render(t, doc, report.Options{Summary: true}); !strings.Contains(got, "aws_security_group.web") || !strings.HasSuffix(got, "takeover drift\n") {
		t.Error(got)
	}
}

func TestManyChangesStayShortAndHideNoBatch(t *testing.T) {
	doc := planned(t)
	for i := range 10_000 {
		c := doc.Changes[0]
		c.Root = fmt.Sprint("root", i/10)
		doc.Changes = append(doc.Changes, c)
	}
	doc.Changes = append(doc.Changes, result.Change{Address: "aws_db_instance.last", Batch: 4})
	if got := render(t, doc, report.Options{}); strings.Count(got, "\n") > 1000 || !strings.Contains(got, "aws_db_instance.last") {
		t.Errorf("%d lines, or the last batch is missing", strings.Count(got, "\n"))
	}
}
