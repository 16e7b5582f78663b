package cli

import (
	"github.com/spf13/cobra"

	"github.com/takeover/takeover/pkg/result"
)

func (a *app) backendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backend [directory]",
		Short: "Check that state is versioned, encrypted, locked and private",
		Long: `Checks each backend's bucket, state objects and lock, and prints the fix for
each finding ready to paste.`,
		Example: `  takeover backend
  takeover backend --root envs/prod --fail-on high`,
	}
	a.surveyCommand(cmd, result.CheckBackend)
	return cmd
}
