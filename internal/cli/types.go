package cli

import (
	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/pkg/result"
)

func (a *app) typesCommand() *cobra.Command {
	var narrow audit.Options
	var out output
	cmd := &cobra.Command{
		Use:     "types",
		Short:   "List the resource types that takeover checks, and how each was tested",
		Example: "  takeover types --type 'aws_s3_*'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(*cobra.Command, []string) error {
			if err := out.check(); err != nil {
				return err
			}
			selection, err := catalog.Types().Select(narrow.Types, narrow.ExcludeTypes)
			if err != nil {
				return err
			}
			return a.print(&result.Document{SchemaVersion: result.SchemaVersion, Types: catalog.Rows(selection)}, &out)
		},
	}
	typeFlags(cmd, &narrow)
	out.flags(cmd)
	cmd.Flags().Bool("offline", false, "changes nothing: this command uses no network")
	return cmd
}
