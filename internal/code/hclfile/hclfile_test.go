package hclfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/hclfile"
)

func TestDeepInputIsRefused(t *testing.T) {
	for _, unit := range []string{"(", "[", "{a=", "!", "-", "1+", "a?b:", "a[0]", "[*]", "f(", `"${`, "(]", "(1+\n"} {
		assertTooDeep(t, "x = "+strings.Repeat(unit, 5000))
	}
	assertTooDeep(t, strings.Repeat("a {\n", 5000))
	assertTooDeep(t, `x = "`+strings.Repeat("%{if a}", 5000))
	assertTooDeep(t, "x = {\nfor a in b: a => "+strings.Repeat("1+\n", 5000))
}

func assertTooDeep(t *testing.T, source string) {
	t.Helper()
	if file := hclfile.Parse([]byte(source), "a.tf"); !file.Broken() || !strings.Contains(file.Problems[0].Reason.String(), "deeper") {
		t.Errorf("%q…: got %d problems, want one of depth", source[:20], len(file.Problems))
	}
}

func TestLongFlatInputIsRead(t *testing.T) {
	source := strings.Repeat("a {\n  b = c.d[0] - 1 # e\n}\n", 3000) +
		"list = [" + strings.Repeat("a.b,\n", 3000) + "]\n" +
		"text = <<E\n" + strings.Repeat("${a.b} (((\n", 3000) + "E\n"
	if file := hclfile.Parse([]byte(source), "a.tf"); file.Broken() || len(file.Body.Blocks) != 3000 {
		t.Errorf("got %d blocks and %v", len(file.Body.Blocks), file.Problems)
	}
}

func TestProblemsQuoteNothing(t *testing.T) {
	for _, source := range []string{
		"hunter2", "hunter2 = 1\nhunter2 = 2", `a = "%{hunter2}"`, "a = 1 hunter2", `a = "hunter2`, "\x00GITCRYPT\x00hunter2",
	} {
		file := hclfile.Parse([]byte(source), "a.tf")
		if !file.Broken() || strings.Contains(fmt.Sprint(file.Problems), "hunter2") {
			t.Errorf("%q: got %v", source, file.Problems)
		}
	}
}

func TestHugeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.tf")
	if err := os.WriteFile(path, make([]byte, hclfile.MaxSize+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if file := hclfile.Read(path, "a.tf"); !strings.Contains(fmt.Sprint(file.Problems), "limit of 4 MiB") {
		t.Errorf("got %v", file.Problems)
	}
}
