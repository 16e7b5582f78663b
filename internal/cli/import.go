package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/importer"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/internal/words"
	"github.com/takeover/takeover/pkg/result"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [directory]",
		Short: "Write import blocks for the unmanaged resources",
		Long: `Writes an import block for each unmanaged resource into one root, foundations
first. A rerun keeps the blocks that are there, and adds the new ones.`,
		Example: `  takeover import --blocks-only --root envs/prod
  takeover import --blocks-only --root envs/prod --type aws_vpc,aws_security_group`,
	}
	s := a.surveyCommand(cmd, result.CheckInventory)
	typeFlags(cmd, &s.Options)
	s.inventory = false
	blocksOnly := cmd.Flags().Bool("blocks-only", false, "write import blocks and no configuration, without starting Terraform")
	force := cmd.Flags().Bool("force", false, "import even though something unread may own the resources")
	cmd.Flags().Lookup("root").Usage = "write the blocks into the root in this `directory`"
	cmd.Flags().Lookup("workspace").Usage = "the `name` of the workspace that will hold the resources"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case !*blocksOnly:
			return errors.New("import writes import blocks only: pass --blocks-only, then let terraform plan -generate-config-out write the configuration")
		case len(s.Roots) > 1 || len(s.Workspaces) > 1:
			return errors.New("import writes for one root and workspace: pass --root and --workspace once")
		}
		s.Deep = true
		outcome, err := a.survey(cmd, args, s)
		if err != nil {
			return err
		}
		return a.writeBlocks(outcome, s, *force)
	}
	return cmd
}

func (a *app) writeBlocks(outcome *audit.Survey, s *survey, force bool) error {
	found := outcome.Document
	root, workspace, err := importTarget(outcome, s)
	if err != nil {
		return err
	}
	if err := safeToImport(outcome, force); err != nil {
		return err
	}
	rows := slices.Clone(found.Resources)
	for i := range rows {
		if rows[i].Uncertain && !force && rows[i].NoImport == "" {
			rows[i].NoImport = rows[i].Reason + "; pass --force to import it anyway"
		}
	}
	written, err := importer.WriteBlocks(outcome.Repository, root, rows, workspace)
	if err != nil {
		return err
	}
	outcome.LocateImports(written.Imports)
	doc := &result.Document{
		SchemaVersion: found.SchemaVersion, GeneratedAt: found.GeneratedAt, Scope: found.Scope, Gaps: found.Gaps,
		Imports: append([]result.Import{}, written.Imports...),
	}
	if err := a.print(doc, &s.output); err != nil {
		return err
	}
	for _, skipped := range written.Skipped {
		a.status.say(fmt.Sprintf("Skipped %s %s: %s", skipped.Resource.Type, skipped.Resource.ID, skipped.Reason))
	}
	if written.Added == 0 {
		a.status.say("\nNo new import block to write.")
	} else {
		a.status.say(fmt.Sprintf("\nWrote %s to %s. Read them, then run there:\n  terraform plan -generate-config-out=generated.tf",
			words.Count(written.Added, "import block"), outcome.Repository.Cite(written.File)))
	}
	return s.verdict(found)
}

// importTarget returns the root, and the workspace if the root has several states.
func importTarget(outcome *audit.Survey, s *survey) (root *tfconfig.Root, workspace string, err error) {
	switch roots := outcome.Repository.Roots; {
	case len(s.Roots) == 1:
		root, err = outcome.Repository.FindRoot(s.Roots[0])
	case len(roots) == 1:
		root = roots[0]
	case len(roots) == 0:
		err = errors.New("there is no root module to import into: make one, with a provider block")
	default:
		var paths []string
		for _, r := range roots {
			paths = append(paths, outcome.Repository.Cite(r.Path))
		}
		err = fmt.Errorf("pass --root to say which root gets the blocks: %s", words.Some(paths, 20))
	}
	if err != nil {
		return nil, "", err
	}
	if root.Terragrunt {
		return nil, "", fmt.Errorf("nothing was written, since %s is a Terragrunt unit, whose code other units may share: "+
			"import into a plain root, or take the IDs from takeover inventory and run terragrunt import in the unit", root.Path)
	}
	var workspaces []string
	for _, state := range outcome.States {
		if state.Root == root.Path && state.Status != result.StateAbsent {
			workspaces = append(workspaces, state.Workspace)
		}
	}
	if len(workspaces) < 2 {
		return root, "", nil
	}
	if len(s.Workspaces) == 0 {
		slices.Sort(workspaces)
		return nil, "", fmt.Errorf("%s has %d states, and an import block applies to each: pass --workspace to say which will hold the resources (%s)",
			outcome.Repository.Cite(root.Path), len(workspaces), strings.Join(slices.Compact(workspaces), ", "))
	}
	return root, s.Workspaces[0], nil
}

func safeToImport(outcome *audit.Survey, force bool) error {
	doc := outcome.Document
	gapsOf := func(checks ...result.CheckName) string {
		var lines []string
		for _, gap := range doc.Gaps {
			if slices.Contains(checks, gap.Check) {
				lines = append(lines, fmt.Sprintf("\n  %s: %s (%s)", gap.Scope, gap.Reason, gap.Fix))
			}
		}
		return strings.Join(lines[:min(len(lines), 10)], "")
	}
	switch {
	case len(doc.Scope.Regions) == 0:
		return errors.New("nothing can be imported, since AWS was not read:" + gapsOf(result.CheckInventory))
	case doc.Scope.Warning != "":
		return errors.New("nothing was written. " + doc.Scope.Warning)
	case outcome.StatesUnread && !force:
		return errors.New("nothing was written, since a state that was not read may own these resources. Close these gaps, or pass --force:" +
			gapsOf(result.CheckRoots, result.CheckStates))
	}
	return nil
}
