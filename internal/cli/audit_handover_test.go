package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/takeover/takeover/pkg/result"
)

func TestNoNameOfTheDemoSurvivesRedaction(t *testing.T) {
	plain := tryDemo(t, "--format", "json")
	var doc result.Document
	if err := json.Unmarshal([]byte(plain.stdout), &doc); err != nil {
		t.Fatal(err)
	}
	names := []string{doc.Scope.Account, "takeover-demo-", "arn:aws", "s3://"}
	for _, r := range doc.Resources {
		names = append(names, r.ID, r.Name, r.Address, r.State)
	}
	for _, s := range doc.Secrets {
		names = append(names, s.ID, s.Author, s.Commit, s.File)
	}
	for _, f := range doc.Findings {
		names = append(names, f.ID, f.File)
	}
	for _, s := range doc.States {
		names = append(names, s.Bucket, s.Lineage)
	}
	for _, format := range []string{"table", "json", "markdown", "sarif", "csv", "driftctl", "html"} {
		run := tryDemo(t, "--redact", "--all", "--format", format)
		written, _ := filepath.Glob(filepath.Join(run.temporary, "*", "INFRA-STATE*"))
		if run.code != exitRan || len(written) != 1 || filepath.Base(written[0]) != "INFRA-STATE.redacted.md" {
			t.Fatalf("%s wrote %v: %s", format, written, run.stderr)
		}
		copied, _ := os.ReadFile(written[0])
		for _, name := range names {
			// A plain word, such as "default", is also takeover's own.
			if !plainWord.MatchString(name) && strings.Contains(run.stdout+string(copied), name) {
				t.Errorf("%s holds %q", format, name)
			}
		}
	}
}

var plainWord = regexp.MustCompile(`^[a-z]{0,8}$`)

func TestCheckComparesAndWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	step := func(code int, says string, flags ...string) {
		t.Helper()
		var out strings.Builder
		got := Run(t.Context(), append([]string{"audit", "--offline"}, flags...), Streams{In: strings.NewReader(""), Out: &out, Err: &out})
		if got != code || !strings.Contains(out.String(), says) {
			t.Fatalf("%v: exit %d: %s", flags, got, &out)
		}
	}
	code := func(backend string) {
		if err := os.WriteFile("main.tf", []byte("terraform {\n backend \""+backend+"\" {}\n}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	code("local")
	step(exitReached, "does not exist", "--check")
	step(exitRan, "Wrote")
	step(exitRan, "INFRA-STATE.redacted.md", "--redact")
	step(exitRan, "is up to date", "--check")
	code("s3")
	step(exitReached, "state, ", "--check")
	step(exitReached, "out of date", "--check")
	step(exitFailed, "leave out --output", "--check", "--output", "x")
}
