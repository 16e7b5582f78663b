package report_test

import (
	"strings"
	"testing"

	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

func TestOnlyFormatsForScriptsAndTerminalsHoldAWholeAccessKeyID(t *testing.T) {
	const id = "AK" + "IAZZZZZZZZZZZZ2345"
	doc := estate(t)
	key := result.Resource{Type: "aws_iam_access_key", ID: id, Status: result.Unmanaged, Severity: result.High}
	doc.Resources = append([]result.Resource{key}, doc.Resources...)
	for format, whole := range map[report.Format]bool{
		report.Markdown: false, report.HTML: false, report.SARIF: false, report.JSON: true, report.Table: true,
	} {
		text := render(t, doc, report.Options{Format: format, All: true})
		if strings.Contains(text, id) != whole || strings.Contains(text, "…2345") == whole {
			t.Errorf("%s: want the whole ID to be there: %v", format, whole)
		}
	}
	if text := infraState(t, doc, ""); strings.Contains(text, id) || !strings.Contains(text, "…2345") {
		t.Errorf("INFRA-STATE.md:\n%s", text)
	}
}
