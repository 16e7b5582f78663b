package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesKeepTheHelpAsWritten(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("SOURCE_DATE_EPOCH", "1000000000")
	if err := write(dir, "v1.2.3"); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"man/takeover.1":           `"Sep 2001" "takeover v1.2.3"`,
		"man/takeover-inventory.1": "; * is a wildcard",
		"man/takeover-policy.1":    "# takeover:ignore RULE REASON",
		"completions/_takeover":    "#compdef takeover",
	} {
		if text, err := os.ReadFile(filepath.Join(dir, file)); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", file, want, err)
		}
	}
}
