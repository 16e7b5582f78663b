package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/state/statestore"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

// survey is the options of a command that reads a repository.
type survey struct {
	audit.Options
	output
	// from holds the --from values, which prepare adds to the states.
	from []string
}

// surveyCommand gives a command the shared flags and its directories. Unless
// the caller sets another RunE, it prints the outcome of the checks.
func (a *app) surveyCommand(cmd *cobra.Command, checks ...result.CheckName) *survey {
	s := &survey{Options: audit.Options{Checks: checks}}
	surveyFlags(cmd, &s.Options)
	offerAccounts(cmd, &s.Options)
	s.flags(cmd)
	s.inventory = slices.Contains(checks, result.CheckInventory)
	if s.inventory {
		fromFlag(cmd, &s.from)
		cmd.Flags().StringVar(&s.Driftignore, "driftignore", "", "read this `file` instead of the repository's .driftignore")
	}
	failOnFlag(cmd, &s.failOn)
	takesDirectory(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.printSurvey(cmd, args, s) }
	return s
}

func (a *app) printSurvey(cmd *cobra.Command, args []string, s *survey) error {
	outcome, err := a.survey(cmd, args, s)
	if err != nil {
		return err
	}
	if err := a.print(outcome.Document, &s.output); err != nil {
		return err
	}
	return s.applyFailOn(outcome.Document)
}

func takesDirectory(cmd *cobra.Command) {
	cmd.Args = cobra.ArbitraryArgs
	cmd.Use = strings.Replace(cmd.Use, "[directory]", "[directory...]", 1)
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
}

// prepare checks the flags and completes the options.
func (s *survey) prepare(args []string) error {
	if len(args) > 0 {
		s.Dir, s.OtherDirs = args[0], args[1:]
	}
	s.DriftctlNames = s.Format == report.Driftctl
	for _, list := range s.from {
		// driftctl takes several with commas, which a glob's braces may hold too.
		for location := range strings.SplitSeq(nextFrom.ReplaceAllString(list, "\x00$1"), "\x00") {
			if err := statestore.CheckFrom(location); err != nil {
				return fmt.Errorf("--from: %w", err)
			}
			s.States = append(s.States, location)
		}
	}
	return s.check()
}

var nextFrom = regexp.MustCompile(`,(tfstate(\+\w+)?://)`)

// complete checks the flags, and gives the options the directories and the program's streams.
func (a *app) complete(s *survey, dirs []string) error {
	s.Observer, s.Transport, s.Stdin = a.status, a.transport, a.In
	return s.prepare(dirs)
}

func (a *app) survey(cmd *cobra.Command, args []string, s *survey) (*audit.Survey, error) {
	if err := a.complete(s, args); err != nil {
		return nil, err
	}
	return audit.Run(cmd.Context(), s.Options)
}
