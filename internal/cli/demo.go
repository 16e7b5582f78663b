package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/cli/demo"
)

func (a *app) demoCommand() *cobra.Command {
	s := &survey{Options: audit.Options{Checks: audit.Everything}, output: output{inventory: true}}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Audit a built-in example, with no credentials or network",
		Long: `Runs the whole audit on an invented company's repository and AWS account. The
repository is written to a new temporary directory, which stays, with its
INFRA-STATE.md. AWS's replies come from files in the binary: no credentials,
network or Terraform are used. Without git, the history is a gap.`,
		Example: `  takeover demo
  takeover demo --all
  takeover demo --format json --fail-on critical`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New(`demo takes no directory; to audit one, run "takeover audit path/to/repo"`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runDemo(cmd.Context(), s) },
	}
	s.flags(cmd)
	failOnFlag(cmd, &s.failOn)
	cmd.Flags().Bool("offline", false, "changes nothing: the demo never uses the network")
	return cmd
}

func (a *app) runDemo(ctx context.Context, s *survey) error {
	if err := s.prepare(nil); err != nil {
		return err
	}
	defer demo.HideGitConfig()()
	example, err := demo.Create(ctx, time.Now())
	if err != nil {
		return err
	}
	// The audit itself says when git is not installed.
	if example.NoHistory != nil && !errors.Is(example.NoHistory, exec.ErrNotFound) {
		a.status.Warn("the example has no git history: " + example.NoHistory.Error())
	}
	s.Dir, s.Transport, s.Observer = example.Dir, example.AWS, a.status
	outcome, err := audit.Run(ctx, s.Options)
	if err != nil {
		_ = os.RemoveAll(example.Dir)
		return err
	}
	// The suggested command must not take the user's credentials to the example's
	// buckets, whose names anybody may own. The report itself is not an offline one.
	outcome.Document.Scope.Arguments, s.Arguments = nil, []string{example.Dir, "--offline"}
	err = a.concludeAudit(outcome, nil, s, true)
	a.status.Say(`
That estate is invented, and other commands cannot reach its account. Try:
  takeover demo --all            every row, with its fix
  takeover audit path/to/repo    your own estate`)
	return err
}
