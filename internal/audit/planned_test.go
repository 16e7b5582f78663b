package audit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/check"
	"github.com/takeover/takeover/internal/check/driftcheck"
	"github.com/takeover/takeover/pkg/result"
)

func surveyForDrift(t *testing.T, dir string) *Survey {
	t.Helper()
	survey, err := Run(t.Context(), Options{Dir: dir, Offline: true, Checks: []result.CheckName{result.CheckDrift}})
	if err != nil {
		t.Fatal(err)
	}
	return survey
}

var maskPlanned = strings.NewReplacer("planned-value", "(secret)").Replace

func TestDriftIsFinishedIntoANewDocument(t *testing.T) {
	dir := t.TempDir()
	newRepository(t, dir)
	planned := func() check.Outcome {
		changes := []result.Change{{Root: "app", Address: `aws_vpc.a["planned-value"]`}}
		return driftcheck.Planned(changes, &result.Drift{Plans: []result.Plan{{Root: "app", Outcome: result.Complete}}}, nil)
	}
	survey := surveyForDrift(t, dir)
	doc := survey.WithDrift(planned(), maskPlanned)
	expect(t, "checks", statuses(doc), []string{"roots complete", "states complete", "drift complete"})
	expect(t, "address", doc.Changes[0].Address, `aws_vpc.a["(secret)"]`)
	expect(t, "has an ID", doc.Changes[0].ID != "", true)
	expect(t, "the survey's checks", statuses(survey.Document), []string{"roots complete", "states complete", "drift not-run"})
	expect(t, "the survey's changes", len(survey.Document.Changes), 0)

	write(t, dir, "app/terraform.tfstate", `{"version": 4, "resources": [`)
	doc = surveyForDrift(t, dir).WithDrift(planned(), maskPlanned)
	expect(t, "checks with an unread state", statuses(doc), []string{"roots complete", "states partial", "drift partial"})
}

func TestAnImportsGapCanBeAccepted(t *testing.T) {
	dir := t.TempDir()
	newRepository(t, dir)
	imported := check.Outcome{Gaps: []result.Gap{unreadGap()}}
	survey := surveyForDrift(t, dir)
	doc := survey.ImportDocument(imported, maskPlanned)
	if len(doc.Gaps) != 1 || len(survey.Document.Gaps) != 0 || doc.Imports == nil {
		t.Fatalf("got %+v, and the survey has %+v", doc, survey.Document.Gaps)
	}
	write(t, dir, ".takeover/config.hcl", fmt.Sprintf("accept \"gap\" %q { reason = \"known\" }\n", doc.Gaps[0].ID))
	expect(t, "accepted", surveyForDrift(t, dir).ImportDocument(imported, maskPlanned).Gaps[0].Accepted, "known")
}
