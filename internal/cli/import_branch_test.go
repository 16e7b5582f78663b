package cli

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/git/gittest"
)

func TestBranchIsRefusedBeforeAWSIsAsked(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("main.tf", `provider "aws" {}`)
	for flags, want := range map[string]string{
		"--pr": "--pr needs --branch", "--branch=": "needs a name", "--branch main": "the branch main exists", "--branch a..b": "cannot name a branch",
	} {
		code, stderr := runStubbed(t.Context(), func(http.ResponseWriter, *http.Request) { t.Error("AWS was asked") },
			append([]string{"import", repo.Dir}, strings.Fields(flags)...)...)
		if code != exitFailed || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s", flags, code, stderr)
		}
	}
}

func TestBlocksOnABranch(t *testing.T) {
	estate, other := example(t), gittest.New(t)
	t.Setenv("GIT_AUTHOR_NAME", "Ops")
	t.Setenv("GIT_COMMITTER_NAME", "Ops")
	t.Setenv("EMAIL", "ops@example.com")
	git := func(args ...string) string {
		output, err := exec.Command("git", append([]string{"-C", estate.Dir}, args...)...).Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return string(output)
	}
	run := func(args ...string) (int, string) {
		code, _, stderr := runAgainst(t, estate.AWS, append([]string{"import", "--blocks-only", "--force", "--root", "shop", "--workspace", "default"}, args...)...)
		return code, stderr
	}
	before := git("status", "--porcelain", "shop")
	if code, stderr := run(estate.Dir, "--branch", "one"); code != exitRan || !strings.Contains(stderr, "gh pr create --head one") {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	// The example has no remote, and the root is in the second of two repositories.
	if code, stderr := run(other.Dir, estate.Dir, "--branch", "two", "--pr"); code != exitFailed || !strings.Contains(stderr, "the branch is kept") {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	for _, branch := range []string{"one", "two"} {
		text, _ := os.ReadFile(filepath.Join(estate.Dir, ".takeover", "pull-request-"+branch+".md"))
		if changed := git("diff", "--name-status", "HEAD", branch); changed != "A\tshop/imports.tf\n" || !strings.Contains(string(text), "-chdir=shop plan -generate-config-out") {
			t.Errorf("%s changes %q, and says:\n%s", branch, changed, text)
		}
	}
	if after := git("status", "--porcelain", "shop"); after != before {
		t.Errorf("the checkout changed: %s", after)
	}
}
