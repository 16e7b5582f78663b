// Package tfrun runs the user's Terraform or OpenTofu in a private directory, never in the checkout.
package tfrun

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/takeover/takeover/internal/plan/scratch"
)

// interruptGrace is how long Terraform has to end after an interrupt, before it is killed.
const interruptGrace = 3 * time.Second

// Find returns the absolute path of the program that --terraform names: by default terraform, else tofu.
func Find(program string) (string, error) {
	candidates, problem := []string{"terraform", "tofu"}, "neither terraform nor tofu is on PATH: install one, or name it with --terraform"
	if program != "" {
		candidates, problem = []string{program}, "--terraform "+program+
			" is not a program that can be run: give the path of terraform or tofu"
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New(problem)
}

// inScratch runs work in a new directory that only this user can enter, and removes it however work ends.
func inScratch(program string, work func(tf *tfexec.Terraform) error) error {
	dir, err := scratch.New()
	if err != nil {
		return errScratch
	}
	defer func() { _ = dir.Remove() }()
	tf, err := tfexec.NewTerraform(dir.Path, program)
	if err != nil {
		return errScratch
	}
	// It fails only on Windows, where Terraform is killed at once.
	_ = tf.SetWaitDelay(interruptGrace)
	if err := tf.SetEnv(environment(dir.Path)); err != nil {
		return errScratch
	}
	return work(tf)
}

// direct returns a command that only prints, for the few whose output terraform-exec does not give.
func direct(ctx context.Context, program, dir string, env map[string]string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = dir, interruptGrace
	for name, value := range tfexec.CleanEnv(maps.Clone(env)) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// environment is the user's, less what would add arguments, write logs or select a workspace.
func environment(dir string) map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); name != "" && !strings.HasPrefix(name, "TF_LOG") && name != "TF_TEMP_LOG_PATH" {
			env[name] = value
		}
	}
	// Terraform works in another directory than the user.
	for _, name := range []string{
		"TF_CLI_CONFIG_FILE", cacheVariable, "AWS_CONFIG_FILE",
		"AWS_SHARED_CREDENTIALS_FILE", "AWS_CA_BUNDLE", "AWS_WEB_IDENTITY_TOKEN_FILE",
	} {
		if path, err := filepath.Abs(env[name]); err == nil && env[name] != "" && env[name][0] != '~' {
			env[name] = path
		}
	}
	env["TF_DATA_DIR"], env["CHECKPOINT_DISABLE"] = filepath.Join(dir, ".terraform"), "1"
	env[scratch.Variable] = dir
	return tfexec.CleanEnv(env)
}

// watch ends a directory's processes if a command outlasts an interrupt. terraform-exec
// kills only Terraform, and then waits for any child that holds its output open.
func watch(ctx context.Context, dir string) (stop func()) {
	done := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		select {
		case <-done:
		case <-time.After(interruptGrace):
			scratch.EndProcesses(dir)
		}
	})
	return func() {
		unwatch()
		close(done)
	}
}
