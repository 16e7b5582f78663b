// Package planning opens private copies of a repository's roots, for the commands that run plans.
package planning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/plan/tfrun"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

// Inputs are the variables that the user gives a plan.
type Inputs struct {
	VarFiles, Vars []string
}

// Check refuses, before any work, the flags that no plan could honour.
func (in *Inputs) Check(roleARN string) error {
	for _, variable := range in.Vars {
		if name, _, ok := strings.Cut(variable, "="); !ok || name == "" {
			return errors.New("--var takes NAME=VALUE") // What was given may be a secret.
		}
	}
	if roleARN != "" {
		return errors.New("--role-arn does not reach Terraform, which would plan as someone else: " +
			"put the role in a profile of your AWS config, with role_arn and source_profile, and pass --profile")
	}
	return nil
}

// Options say what may be planned, and with what.
type Options struct {
	Repository *tfconfig.Repository
	// Roots are those that may be planned, and States their states.
	Roots  []*tfconfig.Root
	States []tfstate.Stored
	// Masker has the secrets of the states.
	Masker *secrets.Masker
	Inputs Inputs
	// Terraform and Profile are the values of --terraform and --profile.
	Terraform, Profile string
	Warn               func(text string)
}

// Planner opens private copies of roots.
type Planner struct {
	Program tfrun.Program
	// Cache, if set, is shared by the copies.
	Cache *tfrun.Cache
	// Masker has the secrets of the states and of the given variables, which Terraform's errors may quote.
	Masker *secrets.Masker

	options Options
}

// New finds the program that the options name.
func New(ctx context.Context, options Options) (*Planner, error) {
	program, err := tfrun.Identify(ctx, options.Terraform)
	if err != nil {
		return nil, err
	}
	p := &Planner{Program: program, options: options}
	files := slices.Clone(options.Inputs.VarFiles)
	for _, root := range options.Roots {
		paths, _ := p.options.Inputs.varFiles(p.options.Repository, root) // Open reports a file that is missing.
		files = append(files, paths...)
	}
	slices.Sort(files)
	p.Masker = options.Masker.Fork()
	p.Masker.AddVariables(options.Inputs.variables(slices.Compact(files)...)...)
	return p, nil
}

// With returns a planner that gives Terraform a root's own variables before the user's.
func (p *Planner) With(own Inputs) *Planner {
	other := *p
	given := p.options.Inputs
	other.options.Inputs = Inputs{VarFiles: slices.Concat(own.VarFiles, given.VarFiles), Vars: slices.Concat(own.Vars, given.Vars)}
	return &other
}

// Inputs are the variables of a root's plans, with absolute paths.
func (p *Planner) Inputs(root *tfconfig.Root) (Inputs, error) {
	paths, err := p.options.Inputs.varFiles(p.options.Repository, root)
	return Inputs{VarFiles: paths, Vars: p.options.Inputs.Vars}, err
}

// CheckVersion checks the program against a root's required_version.
func (p *Planner) CheckVersion(root *tfconfig.Root) error {
	if err := p.Program.Satisfies(root.RequiredVersion); err != nil {
		return phrase.New("because", "%s: %s", p.options.Repository.Cite(root.Path), err)
	}
	return nil
}

// Open copies a root with a workspace's state, and with files added or replaced. Its errors are masked.
func (p *Planner) Open(ctx context.Context, root *tfconfig.Root, workspace string, files map[string][]byte) (*tfrun.Copy, error) {
	options := tfrun.Options{
		Program: p.Program, Repository: p.options.Repository.Dir, Root: root.Path, Workspace: workspace,
		Vars: p.options.Inputs.Vars, Files: files, Env: profileEnv(p.options.Profile), Cache: p.Cache,
	}
	var stateErr, filesErr error
	options.State, stateErr = p.state(root, workspace)
	options.VarFiles, filesErr = p.options.Inputs.varFiles(p.options.Repository, root)
	if err := cmp.Or(p.CheckVersion(root), stateErr, filesErr); err != nil {
		return nil, err
	}
	scratch, err := tfrun.Open(ctx, options)
	if err != nil {
		return nil, p.Explain(root, err)
	}
	if len(scratch.Undeclared) > 0 {
		p.options.Warn(fmt.Sprintf("%s does not declare %s, so --var has no effect there",
			p.options.Repository.Cite(root.Path), words.Some(scratch.Undeclared, 5)))
	}
	return scratch, nil
}

// state returns nil for a workspace that has none.
func (p *Planner) state(root *tfconfig.Root, workspace string) (state io.Reader, err error) {
	var found []string
	for _, stored := range p.options.States {
		switch row := stored.Row; {
		case row.Root != root.Path || cmp.Or(row.Workspace, "default") != cmp.Or(workspace, "default"):
		case row.Status == result.StateUnread:
			return nil, phrase.New("plan.state-unread", "a plan needs the state %s, which was not read", row.Location)
		case row.Status != result.StateRead:
		case stored.State.Shown:
			return nil, phrase.New("plan.state-shown",
				"%s is the output of terraform show, which Terraform cannot plan with: give the state itself", row.Location)
		default:
			found, state = append(found, row.Location), stored.State.Source.Reader()
		}
	}
	if len(found) > 1 {
		return nil, phrase.New("plan.several-states",
			"only the backend's settings tell apart %s: choose one with --root and --backend-config", words.Some(found, 5))
	}
	return state, nil
}

// profileEnv blanks the credentials in the environment, which lose to --profile but would win over AWS_PROFILE.
func profileEnv(profile string) map[string]string {
	if profile == "" {
		return nil
	}
	env := map[string]string{"AWS_PROFILE": profile}
	for _, name := range []string{
		"AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY", "AWS_SECRET_ACCESS_KEY",
		"AWS_SECRET_KEY", "AWS_SESSION_TOKEN", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN",
	} {
		env[name] = ""
	}
	return env
}

// SetVariables makes a repository read a root's code with the variables that a plan of it would have.
func (in *Inputs) SetVariables(repo *tfconfig.Repository, root *tfconfig.Root) error {
	paths, err := in.varFiles(repo, root)
	repo.SetVariables(root.Path, tfconfig.Variables{Environment: os.Environ(), Files: paths, Assignments: in.Vars})
	return err
}

func (in *Inputs) varFiles(repo *tfconfig.Repository, root *tfconfig.Root) (paths []string, err error) {
	for _, name := range in.VarFiles {
		path := findVarFile(filepath.Join(repo.Dir, filepath.FromSlash(root.Path)), name)
		if !isFile(path) {
			return nil, phrase.New("plan.no-var-file",
				"--var-file %s is no file, from %s or from the working directory", name, repo.Cite(root.Path))
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Explain adds Terraform's masked message to the error of a failed command. Other errors stay as they are.
func (p *Planner) Explain(root *tfconfig.Root, err error) error {
	if failed, ok := errors.AsType[*tfrun.Error](err); ok {
		return phrase.New("plan.in-copy", "in a copy of %s, %s", p.options.Repository.Cite(root.Path), failed.Describe(p.Masker.Prose))
	}
	return err
}
