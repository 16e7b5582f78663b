package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/pkg/result"
)

// survey is the options of a command that reads a repository.
type survey struct {
	audit.Options
	output
}

// surveyCommand gives a command the shared flags and its one argument. Unless
// the caller sets another RunE, it prints the outcome of the checks.
func (a *app) surveyCommand(cmd *cobra.Command, checks ...result.CheckName) *survey {
	s := &survey{Options: audit.Options{Checks: checks}}
	surveyFlags(cmd, &s.Options)
	s.flags(cmd)
	failOnFlag(cmd, &s.failOn)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			return fmt.Errorf("%s takes one directory, not %d; see \"%s --help\"", cmd.Name(), len(args), cmd.CommandPath())
		}
		return nil
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		outcome, err := a.survey(cmd, args, s)
		if err != nil {
			return err
		}
		if err := a.print(outcome.Document, &s.output); err != nil {
			return err
		}
		return s.verdict(outcome.Document)
	}
	return s
}

func (a *app) survey(cmd *cobra.Command, args []string, s *survey) (*audit.Survey, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if len(args) > 0 {
		s.Dir = args[0]
	}
	s.Observer, s.Transport = a.status, a.transport
	return audit.Run(cmd.Context(), s.Options)
}

// sameEstate returns the arguments that make another command look at what this one did.
func (s *survey) sameEstate() (arguments []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				arguments = append(arguments, flag, value)
			}
		}
	}
	add("--profile", s.Profile)
	add("--role-arn", s.RoleARN)
	// A URL could hold a password or a signature.
	for _, location := range s.States {
		if !strings.ContainsAny(location, "@?=") {
			add("--state", location)
		}
	}
	if s.Dir != "" && s.Dir != "." {
		arguments = append(arguments, s.Dir)
	}
	return arguments
}
