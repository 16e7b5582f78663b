// Package tfrun runs the user's Terraform or OpenTofu in a private directory, never in the checkout.
package tfrun

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// windDown is how long Terraform has to end after an interrupt, before it is killed.
const windDown = 3 * time.Second

// Find returns the absolute path of the program that --terraform names: by default terraform, else tofu.
func Find(program string) (string, error) {
	candidates, problem := []string{"terraform", "tofu"}, "neither terraform nor tofu is on PATH: install one, or name it with --terraform"
	if program != "" {
		candidates, problem = []string{program}, "--terraform "+program+" is not a program that can be run: give the path of terraform or tofu"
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
	dir, err := os.MkdirTemp("", "takeover-")
	if err != nil {
		return errScratch
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return errScratch
	}
	tf, err := tfexec.NewTerraform(dir, program)
	if err != nil {
		return errScratch
	}
	// It fails only on Windows, where Terraform is killed at once.
	_ = tf.SetWaitDelay(windDown)
	if err := tf.SetEnv(environment(dir)); err != nil {
		return errScratch
	}
	return work(tf)
}

// environment is the user's, less what would add arguments, write logs or select a workspace.
func environment(dir string) map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); name != "" {
			env[name] = value
		}
	}
	env["TF_DATA_DIR"], env["CHECKPOINT_DISABLE"] = filepath.Join(dir, ".terraform"), "1"
	return tfexec.CleanEnv(env)
}
