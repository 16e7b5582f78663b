package pullrequest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/git/gittest"
)

// published returns a repository whose origin takes pushes on this machine, and a gh that runs body.
func published(t *testing.T, body string) (r, origin *gittest.Repo) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gh is a shell script")
	}
	r, origin = newRepo(t), gittest.New(t, "--bare")
	r.Git("remote", "add", "origin", "git@github.example:acme/infra.git")
	r.Git("config", "remote.origin.pushurl", origin.Dir)
	r.Git("push", "-qu", "origin", "main")
	bin := t.TempDir()
	script(t, filepath.Join(bin, "gh"), body)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	return r, origin
}

func TestOpenPushesOnlyTheBranchAndRunsNoHook(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	r, origin := published(t, `git status; printf '%s|' "$@" > '`+log+`'; echo https://github.example/acme/infra/pull/7`)
	r.Git("tag", "-am", "Private", "v1")
	r.Git("config", "push.followTags", "true")
	trace := plant(t, r)
	b, request := commit(t, r.Dir, proposal(""))
	t.Chdir(r.Dir)
	if address, pushed, err := b.Open(t.Context(), request); err != nil || !pushed || address != "https://github.example/acme/infra/pull/7" {
		t.Fatal(address, pushed, err)
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("a program of the repository ran")
	}
	if refs := origin.Git("for-each-ref", "--format=%(refname)"); refs != "refs/heads/import/vpc\nrefs/heads/main" {
		t.Error(refs)
	}
	want := "pr|create|--head|import/vpc|--title|Import 1 resource into prod|--body-file|" + request.TextFile + "|--base|main|--repo|github.example/acme/infra|"
	if got, _ := os.ReadFile(log); string(got) != want {
		t.Errorf("gh got %s", got)
	}
}

func TestOpenHoldsBack(t *testing.T) {
	for part, arrange := range map[string]func(r, origin *gittest.Repo){
		"no remote":             func(r, _ *gittest.Repo) { r.Git("remote", "remove", "origin") },
		"1 commit of yours":     func(r, _ *gittest.Repo) { r.Commit("private.md", "") },
		"(core.sshcommand)":     func(r, _ *gittest.Repo) { r.Git("config", "core.sshCommand", "false") },
		"(credential.helper)":   func(r, _ *gittest.Repo) { r.Git("config", "credential.https://github.example.helper", "false") },
		"(remote.receivepack)":  func(r, _ *gittest.Repo) { r.Git("config", "remote.origin.receivepack", "false") },
		"inside the repository": func(r, _ *gittest.Repo) { r.Git("config", "remote.origin.pushurl", ".") },
		"already has a branch":  func(_, origin *gittest.Repo) { origin.Git("branch", "import/vpc", "main") },
		"git push failed":       func(r, origin *gittest.Repo) { r.Git("config", "remote.origin.pushurl", origin.Dir+"/absent") },
	} {
		r, origin := published(t, "exit 0")
		arrange(r, origin)
		before := origin.Git("for-each-ref")
		b, request := commit(t, r.Dir, proposal(""))
		_, pushed, err := b.Open(t.Context(), request)
		if wantError(t, err, part); pushed || origin.Git("for-each-ref") != before {
			t.Errorf("%s: pushed", part)
		}
	}
}

func TestThePrintedCommandsDoWhatOpenCouldNot(t *testing.T) {
	r, origin := published(t, `cat "$8" && echo "$4"`)
	b, err := Prepare(t.Context(), r.Dir, "it's-$HOME")
	if err != nil {
		t.Fatal(err)
	}
	request, err := b.Commit(t.Context(), proposal(""))
	if err != nil {
		t.Fatal(err)
	}
	push, create := b.Commands(t.Context(), request)
	output, err := exec.Command("sh", "-c", push+" && "+create).Output()
	if err != nil || !strings.Contains(string(output), "aws_vpc.legacy") || !strings.HasSuffix(string(output), b.Name+"\n") {
		t.Fatalf("%s && %s: %v: %s", push, create, err, output)
	}
	if origin.Git("rev-parse", b.Name) != r.Git("rev-parse", b.Name) {
		t.Error("the branch was not pushed")
	}
}

func TestWithoutAWorkingGh(t *testing.T) {
	r, _ := published(t, "exit 4")
	b, request := commit(t, r.Dir, proposal(""))
	_, pushed, err := b.Open(t.Context(), request)
	if wantError(t, err, "gh failed"); !pushed {
		t.Error("the push is not reported")
	}
	t.Setenv("PATH", t.TempDir())
	_, _, err = b.Open(t.Context(), request)
	wantError(t, err, "gh is not installed")
}

func TestGhIsGivenNoPassword(t *testing.T) {
	for _, location := range []string{"https://me:word@github.example/a/b.git", "ssh://git@github.example:22/a/b/", "git@github.example:a/b.git"} {
		if got := hosted(location); got != "github.example/a/b" {
			t.Errorf("%s gives %s", location, got)
		}
	}
}
