package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/report/handover"
)

func TestAReleasesReportOutlastsAnAuditThatReadsLess(t *testing.T) {
	e := newStoredEstate(t, "testdata/stored/handover.txtar")
	e.write(withPrefix(e.archive("testdata/stored/v1/handover.txtar"), "stored/"))
	audit := func(flags string) string {
		e.run("audit " + flags)
		page, _ := os.ReadFile(handover.Report)
		return string(page)
	}
	page := audit("--offline --drift --plan plans/failed.json --plan plans/text.json")
	for part, holds := range map[string]string{"scope": "vpc-8", "credentials": "ops", "plan": "visibility_timeout_seconds"} {
		_, kept, _ := strings.Cut(page, "begin v1 kept-"+part)
		kept, _, _ = strings.Cut(kept, "end v1 kept-"+part)
		if !strings.Contains(kept, holds) || !strings.Contains(kept, "Kept from the audit of 2026-12-31") {
			t.Errorf("the copy of %s lacks %s or its date:\n%s", part, holds, kept)
		}
	}
	for value, placeholder := range e.placeholders {
		if strings.Contains(page, value) {
			t.Errorf("the report holds %s", placeholder)
		}
	}
	if page = audit("--drift --plan plans/app.json"); strings.Contains(page, "begin v1 kept-") {
		t.Errorf("an audit that read as much left a copy:\n%s", page)
	}
}
