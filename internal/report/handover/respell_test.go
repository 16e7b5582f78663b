package handover

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/takeover/takeover/pkg/result"
)

const keyID = "AK" + "IAZZZZZZZZZZZZ2345"

func drifted(root, key string) *result.Document {
	return &result.Document{
		SchemaVersion: result.SchemaVersion, GeneratedAt: time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC),
		Drift: &result.Drift{Plans: []result.Plan{{Root: root, Workspace: "default", Outcome: result.Complete}}},
		Changes: []result.Change{{
			Root: root, Workspace: "default", Address: `aws_iam_user.u["` + key + `"]`,
			Attributes: []result.AttributeChange{{Path: "tags." + key, Cloud: json.RawMessage(`"` + key + `"`)}},
		}},
	}
}

func TestABaselineSpelledAnotherWayKeepsItsEffect(t *testing.T) {
	for name, c := range map[string]struct {
		baseline *result.Document
		isNew    bool
	}{
		"whole key":     {drifted("payments-prod", keyID), false},
		"shortened key": {drifted("payments-prod", "…2345"), false},
		"masked root":   {drifted("(secret)", keyID), false},
		"another root":  {drifted("(secret)-eu", keyID), true},
		"another key":   {drifted("payments-prod", "…2346"), true},
	} {
		today := drifted("payments-prod", keyID)
		if CompareDrift(today, c.baseline); *today.Changes[0].New != c.isNew {
			t.Errorf("%s: new is %v", name, *today.Changes[0].New)
		}
	}
}

func TestABaselineHoldsNoWholeAccessKeyID(t *testing.T) {
	dir := t.TempDir()
	if _, err := SaveFirstPlans(dir, drifted("app", keyID)); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, DriftBaseline)); strings.Contains(string(text), keyID) || !strings.Contains(string(text), "…2345") {
		t.Error(string(text))
	}
}
