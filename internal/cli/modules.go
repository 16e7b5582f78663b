package cli

import (
	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

func (a *app) modulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "modules [directory]",
		Short: "Document every module, and find the unused and the unpinned",
		Long: `Lists each root's and module's inputs, outputs, resources, providers, calls and
callers, and who last worked on each root. It needs no credentials and no network.`,
		Example: `  takeover modules
  takeover modules --module modules/vpc
  takeover modules --format markdown -o MODULES.md`,
	}
	s := &survey{Options: audit.Options{Checks: []result.CheckName{result.CheckModules}}}
	s.flags(cmd)
	failOnFlag(cmd, &s.failOn)
	takesDirectory(cmd)
	s.showValuesFlag(cmd)
	cmd.Flags().StringArrayVar(&s.Modules, "module", nil, "show only the module in this `directory`, in full; repeatable")
	cmd.Flags().BoolVar(&s.Offline, "offline", false, "use no network at all, as is always the case")
	_ = cmd.MarkFlagDirname("module")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := s.checkShowValues(a.Out); err != nil {
			return err
		}
		s.ShowValues = s.showValues
		s.All = s.All || len(s.Modules) > 0 || s.Format != report.Table
		return a.printSurvey(cmd, args, s)
	}
	return cmd
}
