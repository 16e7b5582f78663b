package cli

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/takeover/takeover/internal/cli/demo"
)

func example(t *testing.T) *demo.Example {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	estate, err := demo.Create(t.Context(), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return estate
}

func runAgainst(t *testing.T, aws http.RoundTripper, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	code = (&app{Streams: Streams{Out: &out, Err: &errs}, transport: aws}).run(t.Context(), args)
	return code, out.String(), errs.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

type scanRow struct {
	ID, Type string
	Source   map[string]string
}

type scan struct {
	Summary                     map[string]int
	Managed, Unmanaged, Missing []scanRow
	Coverage                    int
	Alerts                      map[string][]struct{ Message string }
}

func TestIgnoringAllOfAScanPassesFailOn(t *testing.T) {
	estate := example(t)
	_, stdout, _ := runAgainst(t, estate.AWS, "inventory", estate.Dir, "--format", "driftctl")
	before := decode[scan](t, stdout)
	if before.Summary["total_resources"] != len(before.Managed)+len(before.Unmanaged)+len(before.Missing) || len(before.Missing) == 0 || len(before.Alerts) == 0 {
		t.Fatal(stdout)
	}
	if source := before.Missing[0].Source; !strings.HasPrefix(source["source"], "tfstate+s3://") || source["internal_name"] == "" {
		t.Errorf("source: %v", source)
	}
	var lines string
	for _, row := range slices.Concat(before.Unmanaged, before.Missing) {
		lines += row.Type + "." + strings.ReplaceAll(row.ID, ".", `\.`) + " # known\n"
	}
	if !strings.Contains(lines, "aws_security_group_rule.sgrule-") || !strings.Contains(lines, "aws_iam_policy_attachment.") {
		t.Errorf("not driftctl's names:\n%s", lines)
	}
	if err := os.WriteFile(filepath.Join(estate.Dir, ".driftignore"), []byte("aws_vpc.vpc-stale\n"+lines), 0o600); err != nil {
		t.Fatal(err)
	}
	code, stdout, stderr := runAgainst(t, estate.AWS, "inventory", estate.Dir, "--format", "driftctl", "--fail-on", "low")
	if after := decode[scan](t, stdout); code != exitGaps || after.Coverage != 100 || after.Unmanaged != nil || after.Missing != nil ||
		!strings.Contains(stderr, ".driftignore, line 1: no resource") || !strings.Contains(stderr, "missing resource") {
		t.Errorf("exit %d: %s%s", code, stderr, stdout)
	}
	if _, stdout, _ = runAgainst(t, estate.AWS, "inventory", estate.Dir); !strings.Contains(stdout, "ignored by .driftignore:") {
		t.Errorf("the missing resource is hidden:\n%s", stdout)
	}
}
