// Package gittest builds git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a repository in a temporary directory.
type Repo struct {
	Dir string
	tb  testing.TB
}

// New returns an empty repository on the branch main, and hides the user's git settings from the test.
func New(tb testing.TB, initOptions ...string) *Repo {
	tb.Helper()
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	tb.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &Repo{Dir: tb.TempDir(), tb: tb}
	r.Git(append([]string{"init", "-q", "-b", "main"}, initOptions...)...)
	return r
}

// Git runs a command that must succeed, and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.tb.Helper()
	return r.Pipe("", args...)
}

// Pipe is Git with standard input.
func (r *Repo) Pipe(input string, args ...string) string {
	r.tb.Helper()
	var said strings.Builder
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Dir, strings.NewReader(input), &said
	output, err := cmd.Output()
	if err != nil {
		r.tb.Fatalf("git %v: %v: %s", args, err, &said)
	}
	return strings.TrimSpace(string(output))
}

// Write saves a file in the working tree.
func (r *Repo) Write(name, content string) {
	r.tb.Helper()
	path := filepath.Join(r.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		r.tb.Fatal(err)
	}
}

// Commit writes a file, commits the whole working tree and returns the commit's hash.
func (r *Repo) Commit(name, content string) string {
	r.tb.Helper()
	r.Write(name, content)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "Change")
	return r.Git("rev-parse", "HEAD")
}
