package cli

import (
	"github.com/spf13/cobra"

	"github.com/takeover/takeover/pkg/result"
)

func (a *app) secretsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "secrets [directory]",
		Short: "List the secrets in state and git history that need rotating",
		Long: `Finds secrets in every current state and in every state ever committed, and says
whether a leaked one still works. It prints where each is, and never a value.`,
		Example: `  takeover secrets
  takeover secrets --offline --fail-on high`,
	}
	s := a.surveyCommand(cmd, result.CheckSecrets)
	stateVersionsFlag(cmd, &s.Options)
	allowGapsFlag(cmd, &s.output)
	return cmd
}
