package demo

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const leakedState = "ci/terraform.tfstate"

// change is one commit.
type change struct {
	daysAgo int
	message string
	added   tree
	removed []string
}

// commits leads up to the working tree, in which the local state is no longer tracked.
func commits(today, earlier tree) []change {
	return []change{
		{daysAgo: 1130, message: "Add the DNS zone", added: today.under("dns/")},
		{daysAgo: 980, message: "Add the network", added: today.under("network/")},
		{daysAgo: 955, message: "Add the shop", added: today.under("shop/")},
		{
			daysAgo: 790, message: "Add a deploy user for CI",
			added: merged(merged(today.under("ci/"), today.under(".gitlab-ci.yml")), earlier),
		},
		{daysAgo: 610, message: "Stop tracking state files", added: today.under(".gitignore"), removed: []string{leakedState}},
		{daysAgo: 2, message: "Record what stays out of Terraform", added: today.under(".takeover/")},
	}
}

func (t tree) under(prefix string) tree {
	part := maps.Clone(t)
	maps.DeleteFunc(part, func(name string, _ []byte) bool { return !strings.HasPrefix(name, prefix) })
	return part
}

func merged(base, over tree) tree {
	maps.Copy(base, over)
	return base
}

// commit makes dir a repository with that history. It goes through fast-import,
// which needs no identity and runs no hook, filter or signing program.
func commit(ctx context.Context, dir string, history []change, now time.Time) error {
	var stream bytes.Buffer
	for _, c := range history {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Operations <ops@example.com> %d +0000\ndata %d\n%s\n",
			daysBefore(now, c.daysAgo).Unix(), len(c.message), c.message)
		for _, name := range slices.Sorted(maps.Keys(c.added)) {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(c.added[name]), c.added[name])
		}
		for _, name := range c.removed {
			fmt.Fprintf(&stream, "D %s\n", name)
		}
	}
	// Inside a hook, GIT_DIR and its like would turn these commands on the user's repository.
	environment := slices.DeleteFunc(os.Environ(),
		func(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "GIT_") })
	for name, value := range noGitConfig {
		environment = append(environment, name+"="+value)
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"symbolic-ref", "HEAD", "refs/heads/main"},
		{"fast-import", "--quiet"},
		{"read-tree", "HEAD"},
	} {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = dir, environment
		if args[0] == "fast-import" {
			cmd.Stdin = &stream
		}
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("git %s: %w", args[0], err)
		}
	}
	return nil
}

var noGitConfig = map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": "0"}

// HideGitConfig keeps the user's git settings from the whole process until restore
// is called. An audit otherwise honours them, as it must for safe.directory.
func HideGitConfig() (restore func()) {
	before := map[string]string{}
	for name, value := range noGitConfig {
		if old, ok := os.LookupEnv(name); ok {
			before[name] = old
		}
		_ = os.Setenv(name, value)
	}
	return func() {
		for name := range noGitConfig {
			if old, ok := before[name]; ok {
				_ = os.Setenv(name, old)
			} else {
				_ = os.Unsetenv(name)
			}
		}
	}
}
