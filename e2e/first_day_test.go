//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/internal/cli/manual"
	"github.com/takeover/takeover/internal/text/shell"
)

// testFirstDay pastes the manual's first page into a shell, in a clone that has none of the ignored files.
func testFirstDay(t *testing.T, c checkout) {
	scratch := t.TempDir()
	c.lab.Git(t, scratch, "clone", "-q", "-c", "user.name=Newcomer", "-c", "user.email=newcomer@example.com", c.dir, "infra")
	c.dir = filepath.Join(scratch, "infra")
	log, data := filepath.Join(scratch, "log"), filepath.Join(scratch, "data")

	var printed string
	for _, block := range manual.Read(t, "..", "docs/first-day.md").Blocks("sh") {
		err := c.lab.Shell(t, "exec >"+shell.Quote(log)+" 2>&1", shell.Command("cd", c.dir), "export XDG_DATA_HOME="+shell.Quote(data), block)
		output := lab.Read(t, log)
		c.noSecret(t, "the output of "+block, output)
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		printed += output
	}

	if !json.Valid([]byte(lab.Read(t, filepath.Join(scratch, "takeover-policy.json")))) {
		t.Error("the policy is not JSON")
	}
	same(t, "the commit", []string{".takeover/baseline.json", "INFRA-STATE.md"}, strings.Fields(c.lab.Git(t, c.dir, "show", "--name-only", "--format=")))
	same(t, "what is left in the clone", "", c.lab.Git(t, c.dir, "status", "--porcelain"))
	c.noSecret(t, "the commit", c.lab.Git(t, c.dir, "show"))
	if copies, _ := filepath.Glob(filepath.Join(data, "takeover/backups/*/*.tfstate.backup")); len(copies) == 0 {
		t.Error("no state was backed up")
	}
	for _, want := range []string{"aws_iam_access_key.", "backend.versioning"} {
		if !strings.Contains(printed, want) {
			t.Errorf("the first day does not show %s:\n%s", want, printed)
		}
	}
}
