//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/takeover/takeover/internal/cli/demo"
)

// The second run finds a root with no state, which must not count as a lost one.
func TestAnOldTerraformGetsAScriptInANewRoot(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	estate, err := demo.Create(t.Context(), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "terraform")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho Terraform v1.3.9\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"legacy has no backend yet", "Nothing new was written."} {
		var out, errs strings.Builder
		a := &app{Streams: Streams{Out: &out, Err: &errs}, transport: estate.AWS}
		code := a.run(t.Context(), []string{"import", estate.Dir, "--root", "legacy", "--type", "aws_security_group", "--terraform", program})
		if code != exitRan || !strings.Contains(errs.String(), want) || !strings.Contains(out.String(), "legacy/import.sh") {
			t.Fatalf("exit %d: %s%s", code, &out, &errs)
		}
	}
	if script, _ := os.ReadFile(filepath.Join(estate.Dir, "legacy", "import.sh")); !strings.Contains(string(script), `terraform import "$@" aws_security_group.`) {
		t.Errorf("the script is:\n%s", script)
	}
}
