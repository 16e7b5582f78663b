package secretscan_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/git/gittest"
	"github.com/takeover/takeover/internal/state/tfstate"
)

func TestARowSpansTheCommitsThatHoldItsValue(t *testing.T) {
	t.Setenv("GIT_AUTHOR_NAME", "ops@example.com")
	t.Setenv("GIT_AUTHOR_DATE", "2021-03-04T05:06:07Z")
	const name = "prod/terraform.tfstate"
	state := func(seed string) string { return stateText("l", database(generated(seed))) }
	r := gittest.New(t)
	first := r.Commit(name, state("old"))
	r.Commit(name, state("old")+"\n")
	r.Git("checkout", "-qb", "side")
	rotated := r.Commit(name, state("new"))
	r.Git("checkout", "-q", "main")
	untouched := r.Commit("README", "")
	r.Git("merge", "-q", "--no-edit", "side")
	merge := r.Git("rev-parse", "HEAD")
	r.Git("mv", name, "backup")
	moved := r.Commit("README", "")
	r.Git("rm", "-q", "backup")
	r.Commit("README", "")

	rows := func() (lines []string) {
		in := secretscan.Input{States: []tfstate.Stored{stored(t, "prod", state("new"))}, History: secretscan.ScanHistory(t.Context(), r.Dir)}
		for _, s := range secretscan.Judge(in).Secrets {
			if s.File == "" {
				continue
			}
			remote := "no remote"
			if s.OnRemote != nil {
				remote = fmt.Sprint(*s.OnRemote)
			}
			if s.Author != "ops" || s.Date.Format(time.RFC3339) != "2021-03-04T05:06:07Z" {
				t.Errorf("by %s on %s", s.Author, s.Date)
			}
			lines = append(lines, fmt.Sprintln(s.Status, s.GitPath, s.Commit, s.LastCommit, remote))
		}
		return lines
	}
	want := []string{
		fmt.Sprintln("live backup", moved, moved, "no remote"),
		fmt.Sprintln("live", name, rotated, merge, "no remote"),
		fmt.Sprintln("replaced", name, first, untouched, "no remote"),
	}
	if diff := cmp.Diff(want, rows()); diff != "" {
		t.Error(diff)
	}
	r.Git("update-ref", "refs/remotes/origin/main", merge)
	want = []string{
		fmt.Sprintln("live", name, rotated, merge, true),
		fmt.Sprintln("live backup", moved, moved, false),
		fmt.Sprintln("replaced", name, first, untouched, true),
	}
	if diff := cmp.Diff(want, rows()); diff != "" {
		t.Error(diff)
	}
}
