package report_test

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

func TestCSVCellsStayText(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@A1": "'@A1", "＝1": "'＝1", "＋1": "'＋1", "－1": "'－1", "＠A": "'＠A",
		" =1": "' =1", "\u3000=1": "'\u3000=1", "\t=1": `\t=1`, "\r=1": `\r=1`, "a\n=1": "a\n'=1", `a;"=1`: `a;'"=1`, "\x1b[2J": `\x1b[2J`,
		"123456789012": "'123456789012", "007": "'007", "1.10": "'1.10", "12e4567": "'12e4567",
		"443": "443", "10.0.0.1": "10.0.0.1", `é, "日本"`: `é, "日本"`, "a-b=c; d": "a-b=c; d",
	} {
		doc := &result.Document{Resources: []result.Resource{{Name: name}, {Parent: &result.Reference{ID: name}}}}
		text, marked := strings.CutPrefix(render(t, doc, report.Options{Format: report.CSV}), "\ufeff")
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || !marked {
			t.Fatalf("%q: %v; byte order mark: %t", name, err, marked)
		}
		equal(t, want, rows[1][slices.Index(rows[0], "name")])
		equal(t, want, rows[2][slices.Index(rows[0], "parent.id")])
	}
}

func TestCSVRefusesAListThatWasNotFilled(t *testing.T) {
	err := report.Render(io.Discard, &result.Document{Roots: []result.Root{}}, report.Options{Format: report.CSV, Table: "secrets"})
	if err == nil || !strings.Contains(err.Error(), "it has roots, gaps") {
		t.Errorf("got %v", err)
	}
}
