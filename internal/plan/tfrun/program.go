package tfrun

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/takeover/takeover/internal/text/phrase"
)

// Program is an installed Terraform or OpenTofu.
type Program struct {
	Path string
	Tofu bool
	// Version is the program's own number, as in "1.9.8".
	Version string
}

var banner = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\d+\.\d+\.\d+[\w.+-]*)`)

// Identify finds the program as [Find] does, and asks it what it is.
func Identify(ctx context.Context, program string) (Program, error) {
	path, err := Find(program)
	if err != nil {
		return Program{}, err
	}
	var said []byte
	err = inScratch(path, func(tf *tfexec.Terraform) (err error) {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		// terraform-exec reads the JSON, in which OpenTofu calls itself Terraform.
		said, err = direct(ctx, path, tf.WorkingDir(), environment(tf.WorkingDir()), "version").Output()
		return err
	})
	if ctx.Err() != nil {
		return Program{}, ctx.Err()
	}
	if err != nil {
		return Program{}, fmt.Errorf("%s version failed (%w): name a working terraform or tofu with --terraform", path, err)
	}
	found := banner.FindStringSubmatch(string(said))
	if found == nil {
		return Program{}, fmt.Errorf("%s is neither Terraform nor OpenTofu: name one with --terraform", path)
	}
	return Program{Path: path, Tofu: found[1] == "OpenTofu", Version: found[2]}, nil
}

// String is the product and its version, as in "OpenTofu 1.8.2".
func (p Program) String() string {
	if p.Tofu {
		return "OpenTofu " + p.Version
	}
	return "Terraform " + p.Version
}

// AtLeast reports whether the program has the features of a version of Terraform. OpenTofu's
// numbers serve up to 1.9. It gained ephemeral values (1.10) and write-only arguments (1.11)
// in its own 1.11, and is not assumed to have anything later.
func (p Program) AtLeast(terraform string) bool {
	switch {
	case !p.Tofu || !reaches(terraform, "1.10"):
		return reaches(p.Version, terraform)
	case !reaches(terraform, "1.12"):
		return reaches(p.Version, "1.11")
	}
	return false
}

func reaches(have, want string) bool {
	a, errA := version.NewVersion(have)
	b, errB := version.NewVersion(want)
	return errA == nil && errB == nil && a.Core().GreaterThanOrEqual(b)
}

// Satisfies checks a root's required_version, which may be empty.
func (p Program) Satisfies(constraint string) error {
	if strings.TrimSpace(constraint) == "" {
		return nil
	}
	wanted, err := version.NewConstraint(constraint)
	if err != nil {
		return phrase.New("plan.bad-constraint", "required_version %q is not a version constraint: correct it", constraint)
	}
	if have, err := version.NewVersion(p.Version); err != nil || !wanted.Check(have.Core()) {
		return phrase.New("plan.wrong-version",
			"the root needs version %s, and this is %s: install such a version, and name it with --terraform", constraint, p)
	}
	return nil
}
