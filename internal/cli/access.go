package cli

import (
	"github.com/spf13/cobra"

	"github.com/takeover/takeover/pkg/result"
)

func (a *app) accessCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "access [directory]",
		Short: "Show which keys exist, and who can change things by hand",
		Long: `Lists access keys with their age and last use, users with their MFA and whether they
can write, and how CI signs in. It checks the root user, and roles that trust an OIDC
provider. It asks IAM for a credential report, which replaces the stored one.`,
		Example: `  takeover access
  takeover access --profile prod --fail-on high`,
	}
	a.surveyCommand(cmd, result.CheckCredentials)
	return cmd
}
