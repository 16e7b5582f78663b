package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/importer"
	"github.com/takeover/takeover/internal/importer/generate"
	"github.com/takeover/takeover/internal/plan/planning"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

// importRun is the options of import.
type importRun struct {
	*survey
	choice                     importer.Choice
	inputs                     planning.Inputs
	blocksOnly, addDefaultTags bool
	// newRoot is the absolute path of a --root that has no code yet.
	newRoot string
	// tofu is set if OpenTofu made the proof.
	tofu      bool
	branching branching
}

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [directory]",
		Short: "Write the code for unmanaged resources, proven by a plan",
		Long: `Writes an import block and a resource block for each unmanaged resource into one
root, foundations first. It runs Terraform in a private copy of the root, and
calls verified what a plan imports with no change. A rerun adds nothing twice.`,
		Example: `  takeover import --root envs/prod
  takeover import --root envs/prod --type aws_s3_bucket --limit 20
  takeover import --root envs/prod --type aws_vpc --branch import-vpc --pr
  takeover import --root envs/legacy --tag team=data
  takeover import --root envs/prod --blocks-only`,
	}
	r := &importRun{survey: a.surveyCommand(cmd, result.CheckInventory)}
	typeFlags(cmd, &r.Options)
	r.inventory = false
	flags := cmd.Flags()
	flags.StringArrayVar(&r.choice.IDs, "id", nil, "only the resource with this `ID` or ARN, and its children; repeatable")
	flags.StringArrayVar(&r.choice.Tags, "tag", nil, "only resources with this tag, as `KEY[=VALUE]`, and their children; repeatable")
	flags.IntVar(&r.choice.Limit, "limit", 0, "import about this `number` of resources, foundations first")
	flags.BoolVar(&r.choice.Force, "force", false, "import even though something unread may own the resources")
	flags.BoolVar(&r.blocksOnly, "blocks-only", false, "write import blocks and no configuration, without starting Terraform")
	flags.BoolVar(&r.addDefaultTags, "add-default-tags", false, "also write resources whose only change is to gain the provider's default tags")
	flags.BoolVar(&r.Recovering, "recover", false, "for a lost state: match the root's own resources to live ones, and write import blocks to their addresses")
	r.inputs.Flags(cmd)
	r.branching.flags(cmd)
	flags.Lookup("root").Usage = "write into the root in this `directory`, which may be new"
	flags.Lookup("workspace").Usage = "the `name` of the workspace that will hold the resources"
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.runImport(cmd, args, r) }
	return cmd
}

// runImport goes from the survey through choosing and proving to delivery.
func (a *app) runImport(cmd *cobra.Command, args []string, r *importRun) error {
	if r.Recovering {
		return a.runRecover(cmd, args, r)
	}
	if err := r.prepareImport(args); err != nil {
		return err
	}
	if err := r.branching.check(cmd, args); err != nil {
		return err
	}
	found, err := a.survey(cmd, args, r.survey)
	if err != nil {
		return err
	}
	if r.blocksOnly {
		return a.writeBlocks(cmd.Context(), found, r)
	}
	target, err := r.target(found)
	if err != nil {
		return err
	}
	if err := r.mayImportInto(cmd.Context(), target); err != nil {
		return err
	}
	proof, err := a.prove(cmd.Context(), r, target)
	if err != nil {
		return err
	}
	return a.deliver(cmd.Context(), r, proof)
}

// prepareImport refuses what it can before the account is listed.
func (r *importRun) prepareImport(args []string) (err error) {
	if len(r.Roots) > 1 || len(r.Workspaces) > 1 {
		return errors.New("import writes for one root and workspace: pass --root and --workspace once")
	}
	r.Deep, r.Importing = true, !r.blocksOnly
	r.choice.Types, err = catalog.Types().Select(r.Types, r.ExcludeTypes)
	if err = cmp.Or(err, r.choice.Check()); err != nil || r.blocksOnly {
		return err
	}
	if err := r.inputs.Check(&r.Options); err != nil || len(r.Roots) == 0 {
		return err
	}
	if len(args) == 0 {
		args = []string{"."}
	}
	if r.newRoot, err = importer.NewRootDir(args, r.Roots[0]); err != nil || r.newRoot == "" {
		return err
	}
	if cmp.Or(r.workspace(), "default") != "default" {
		return fmt.Errorf("--root %s is new, and so has no workspace %q: leave out --workspace", r.Roots[0], r.workspace())
	}
	r.Roots, r.Workspaces = nil, nil
	return nil
}

// workspace is the one that the user named, if any.
func (r *importRun) workspace() string { return cmp.Or(r.Workspaces...) }

// findRoot returns the root to write into, whose code is read from then on with the run's variables.
func (r *importRun) findRoot(found *audit.Survey) (*tfconfig.Root, error) {
	root, err := importer.FindRoot(found.Repository, r.Roots)
	if err != nil {
		return nil, err
	}
	return root, r.inputs.GiveTo(found.Repository, root)
}

func (r *importRun) target(found *audit.Survey) (*importer.Target, error) {
	if r.newRoot != "" {
		return importer.NewRoot(found, r.newRoot)
	}
	root, err := r.findRoot(found)
	if err != nil {
		return nil, err
	}
	return importer.NewTarget(found, root, r.workspace())
}

// mayImportInto refuses, before Terraform starts, what would only be refused after it.
func (r *importRun) mayImportInto(ctx context.Context, target *importer.Target) error {
	if err := safeToImport(target.Survey, r.choice.Force); err != nil {
		return err
	}
	return r.branching.checkRoot(ctx, target.Survey.Repository, target.Root)
}

// planner also notes the program's name, for the commands that are suggested.
func (r *importRun) planner(ctx context.Context, target *importer.Target) (*planning.Planner, error) {
	planner, err := planning.New(ctx, target.Survey, &r.Options, r.inputs)
	r.tofu = err == nil && planner.Program.Tofu
	return planner, err
}

// prove chooses the batch, and returns its rows and files. It writes nothing.
func (a *app) prove(ctx context.Context, r *importRun, target *importer.Target) (*importer.Proof, error) {
	defer a.status.Progress("")
	planner, err := r.planner(ctx, target)
	if err != nil {
		return nil, err
	}
	if err := planner.Suits(target.Root); err != nil {
		return nil, err
	}
	if !planner.Program.AtLeast("1.5.0") {
		proof, batch, err := target.Script(&r.choice, r.terraform(target.Survey, target.Root, target.Workspace))
		if err == nil {
			a.sayLeftOut(batch.Skipped, batch.Left)
		}
		return proof, err
	}
	if target.Gated && !planner.Program.AtLeast("1.7.0") {
		return nil, fmt.Errorf("nothing was written, since %s has several states, and only version 1.7 or later can keep an import block to one: "+
			"name a newer program with --terraform, or pass --blocks-only", target.Name())
	}
	batch, err := target.Choose(&r.choice)
	if err != nil {
		return nil, err
	}
	a.sayLeftOut(batch.Skipped, batch.Left)
	return importer.Prover{
		AddDefaultTags: r.addDefaultTags, Progress: a.status.Progress,
		Generate: func(ctx context.Context, files map[string][]byte, job generate.Job) (*generate.Outcome, error) {
			a.status.Progress("Starting Terraform in a copy of " + target.Name())
			scratch, err := planner.Open(ctx, target.Root, target.Workspace, files)
			if err != nil {
				return nil, err
			}
			defer scratch.Close()
			job.Masker = planner.Masker
			outcome, err := generate.Run(ctx, scratch, job)
			return outcome, planner.Explain(target.Root, err)
		},
	}.Prove(ctx, target, batch)
}

func (a *app) sayLeftOut(skipped []importer.Skipped, left int) {
	for _, one := range skipped {
		a.status.say(fmt.Sprintf("Skipped %s %s: %s", one.Resource.Type, one.Resource.ID, one.Reason))
	}
	if left > 0 {
		a.status.say(fmt.Sprintf("--limit leaves %s for a later run.", words.Count(left, "resource")))
	}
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
	case outcome.Listings != nil && outcome.Listings.Garbled() && !force:
		return errors.New("nothing was written, since some of AWS's replies cannot be true. Close these gaps, or pass --force:" +
			gapsOf(result.CheckInventory))
	case outcome.StatesUnread && !force && gapsOf(result.CheckRoots, result.CheckStates) == "":
		return errors.New("nothing was written, since no state was found, and a lost one may own these resources. " +
			"Name it with --state, or pass --force if the code was never applied")
	case outcome.StatesUnread && !force:
		return errors.New("nothing was written, since a state or file that was not read may own these resources. " +
			"Close these gaps, or pass --force:" +
			gapsOf(result.CheckRoots, result.CheckStates))
	}
	return nil
}
