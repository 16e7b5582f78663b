package tfrun

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTextErrorsDropCodeAndValues(t *testing.T) {
	text := "Warning: Old\n\nIgnore it.\n\nError: Invalid value\n\n  with aws_db_instance.a,\n  on db.tf line 999, in resource \"aws_db_instance\" \"a\":\n" +
		" 999:   password = \"code\n1000:   more code\"\n    ├────────────────\n    │ var.p is \"value\"\n\nIt is too\r\nshort.\n\nWarning: Later\n\nNo.\n" +
		"\x1b[31m╷\x1b[0m\n│ Error: Framed\n│ \n│   on a.tf line 1:\n│    1: code\n│ \n│ Why.\n╵\n"
	want := []Diagnostic{{"Invalid value", "It is too short.", "aws_db_instance.a", "db.tf", 999}, {"Framed", "Why.", "", "a.tf", 1}}
	if diff := cmp.Diff(want, textErrors(text)); diff != "" {
		t.Error(diff)
	}
}

func TestDescribeMasksBeforeItJoinsOrCuts(t *testing.T) {
	mask := strings.NewReplacer("two\nlines", "***", "was wrapped", "***", "straddling", "***").Replace
	for detail, want := range map[string]string{
		"two\nlines, was\nwrapped\x1b":                   "***, ***",
		strings.Repeat("x", maxMessage-5) + "straddling": strings.Repeat("x", maxMessage-5) + "***",
	} {
		if got := (Diagnostic{Detail: detail}).Describe(mask); got != want {
			t.Errorf("got %q", got)
		}
	}
	failed := &Error{"terraform plan", []Diagnostic{{Summary: "e"}, {Summary: "d"}, {Summary: "b"}, {Summary: "b"}, {Summary: "c"}, {Summary: "S", File: "a.tf", Line: 2}}}
	if got := failed.Describe(mask); got.String() != "terraform plan failed: a.tf:2: S; b; c; and 2 more" || failed.Error() != "terraform plan failed" {
		t.Errorf("got %q", got)
	}
}
