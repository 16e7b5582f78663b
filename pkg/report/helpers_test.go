package report_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func estate(t testing.TB) *result.Document {
	t.Helper()
	var doc result.Document
	if err := json.Unmarshal([]byte(read(t, "estate.json")), &doc); err != nil {
		t.Fatal(err)
	}
	return &doc
}

// largeEstate adds n resources, and a tenth as many of most other rows.
func largeEstate(t testing.TB, n int) *result.Document {
	doc := estate(t)
	statuses := []result.Status{result.Managed, result.Unmanaged, result.Missing, result.Unchecked, result.Owned}
	for i := range n {
		id := fmt.Sprintf("thing-%06d", i)
		doc.Resources = append(doc.Resources, result.Resource{
			Status: statuses[i%len(statuses)], Type: fmt.Sprintf("aws_type_%d", i%97), ID: id, Name: "a name", Region: "us-east-1", Reason: "because " + id,
		})
		if i%10 == 0 {
			long := strings.Repeat("A sentence that goes on. ", 12)
			doc.Findings = append(doc.Findings, result.Finding{Rule: fmt.Sprintf("area.rule%d", i%7), Severity: result.High, Subject: id, Message: long, Fix: long})
			doc.Secrets = append(doc.Secrets, result.Secret{Severity: result.Low, Kind: "token", Address: id, Group: 10 + i, Rotate: long})
			doc.Gaps = append(doc.Gaps, result.Gap{ID: "g-" + id, Check: result.CheckStates, Scope: id, Reason: "denied", Fix: "allow s3:GetObject"})
		}
	}
	return doc
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func render(t fataler, doc *result.Document, options report.Options) string {
	t.Helper()
	var out strings.Builder
	if err := report.Render(&out, doc, options); err != nil {
		t.Fatalf("Render: %v", err)
	}
	return out.String()
}

func infraState(t fataler, doc *result.Document, existing string) string {
	t.Helper()
	file, err := report.InfraState(doc, []byte(existing))
	if err != nil {
		t.Fatalf("InfraState: %v", err)
	}
	return string(file)
}

// forPeople returns every output that people read, by name.
func forPeople(t fataler, doc *result.Document) map[string]string {
	t.Helper()
	return map[string]string{
		"table-80.txt":   render(t, doc, report.Options{Width: 80}),
		"table-all.txt":  render(t, doc, report.Options{All: true}),
		"summary.txt":    render(t, doc, report.Options{Width: 80, Summary: true}),
		"report.md":      render(t, doc, report.Options{Format: report.Markdown}),
		"INFRA-STATE.md": infraState(t, doc, ""),
	}
}

func equal(t fataler, want, got string) {
	t.Helper()
	if want != got {
		t.Fatalf("(-want +got)\n%s", cmp.Diff(want, got))
	}
}

// mentions ignores wrapping and Markdown's emphasis.
func mentions(text, phrase string) bool {
	return strings.Contains(strings.Join(strings.Fields(strings.ReplaceAll(text, "**", "")), " "), phrase)
}
