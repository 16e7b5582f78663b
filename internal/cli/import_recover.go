package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/importer"
	"github.com/takeover/takeover/internal/importer/pullrequest"
	"github.com/takeover/takeover/internal/importer/recovery"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

// runRecover is import --recover.
func (a *app) runRecover(cmd *cobra.Command, args []string, r *importRun) error {
	for _, name := range []string{"type", "exclude-type", "id", "tag", "limit", "blocks-only", "add-default-tags"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--recover writes import blocks for all of a root's code, so it does not take --%s", name)
		}
	}
	if len(r.Roots) > 1 || len(r.Workspaces) > 1 {
		return errors.New("--recover is for one root and workspace: pass --root and --workspace once")
	}
	if err := r.inputs.Check(&r.Options); err != nil {
		return err
	}
	if err := r.branching.check(cmd, args); err != nil {
		return err
	}
	// The workspace may have gone with its state, so the survey is not asked to find it.
	workspace := r.workspace()
	r.Deep, r.Workspaces = true, nil
	found, err := a.survey(cmd, args, r.survey)
	if err != nil {
		return err
	}
	target, err := r.lostTarget(found, workspace)
	if err != nil {
		return err
	}
	if err := r.mayImportInto(cmd.Context(), target); err != nil {
		return err
	}
	outcome, err := a.searchLost(cmd.Context(), r, target)
	if err = cmp.Or(err, cmd.Context().Err()); err != nil {
		return err
	}
	return a.deliverRecovered(cmd.Context(), r, target, outcome)
}

func (r *importRun) lostTarget(found *audit.Survey, workspace string) (*importer.Target, error) {
	root, err := r.findRoot(found)
	if err != nil {
		return nil, err
	}
	target, err := importer.NewTarget(found, root, workspace)
	if err != nil {
		return nil, err
	}
	if workspace == "" && target.Workspace != "default" {
		return nil, fmt.Errorf("%s still has a state for the workspace %q: pass --workspace to say whose state is lost, which may be default", target.Name(), target.Workspace)
	}
	target.Gated = target.Gated || target.Workspace != "default"
	return target, nil
}

func (a *app) searchLost(ctx context.Context, r *importRun, target *importer.Target) (*recovery.Outcome, error) {
	defer a.status.Progress("")
	planner, err := r.planner(ctx, target)
	if err != nil {
		return nil, err
	}
	// Before 1.6, a plan that fails is not saved, and those that read candidates do fail.
	needed := "1.6.0"
	if target.Gated {
		needed = "1.7.0"
	}
	if !planner.Program.AtLeast(needed) {
		return nil, fmt.Errorf("--recover needs version %s or later here, and this is %s: name a newer program with --terraform", needed, planner.Program)
	}
	a.status.Progress("Starting Terraform in a copy of " + target.Name())
	scratch, err := planner.Open(ctx, target.Root, target.Workspace, nil)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	job := recoveryJob(target)
	job.Force, job.Progress, job.Masker = r.choice.Force, a.status.Progress, planner.Masker
	outcome, err := recovery.Run(ctx, scratch, job)
	return outcome, planner.Explain(target.Root, err)
}

func recoveryJob(target *importer.Target) recovery.Job {
	found := target.Survey
	job := recovery.Job{
		Types: catalog.Types(), Listings: found.Listings, Rows: found.Document.Resources, StateResources: found.StateResources,
		Providers: target.Contents.Providers, Imports: target.Contents.Imports,
	}
	if target.Gated {
		job.Workspace = target.Workspace
	}
	for _, state := range found.Included {
		if row := state.Row; row.Root == target.Root.Path && cmp.Or(row.Workspace, "default") == target.Workspace && row.Status == result.StateRead {
			job.State = row.Location
		}
	}
	job.Elsewhere = slices.DeleteFunc(importer.PendingBlocks(found), func(block tfconfig.Import) bool { return block.Root == target.Root.Path })
	return job
}

func (a *app) deliverRecovered(ctx context.Context, r *importRun, target *importer.Target, outcome *recovery.Outcome) error {
	found, summary := target.Survey, "Nothing new was written."
	files := map[string][]byte{}
	if len(outcome.HCL) > 0 {
		name, content, err := recovery.Draft(filepath.Join(found.Repository.Dir, filepath.FromSlash(target.Root.Path)), outcome.HCL)
		if err != nil {
			return err
		}
		file, added := path.Join(target.Root.Path, name), 0
		files[file] = content
		for i := range outcome.Imports {
			if outcome.Imports[i].File == "" {
				outcome.Imports[i].File, added = file, added+1
			}
		}
		summary = fmt.Sprintf("Wrote %s to %s. Read them, then plan:\n%s", words.Count(added, "import block"), found.Repository.Cite(file),
			pasted(found, target.Root, r.terraform(found, target.Root, target.Workspace).AfterInit("plan")))
	}
	doc := importDocument(found, slices.Concat(outcome.Imports, outcome.Left))
	if len(outcome.Errors) > 0 {
		audit.AddGap(doc, phrase.Gap(phrase.New("recovery-plan", "the plan of %s", target.Name()), phrase.New("recover.plan-failed", "it failed, so it may not have reached every resource: %s", phrase.List(outcome.Errors, 5)), "correct that, and run this again").OfCheck(result.CheckInventory))
	}
	var warnings []string
	if len(outcome.Left) > 0 {
		warnings = append(warnings, fmt.Sprintf("Apply would create the %s set aside. Import by hand any that exists, or it is made twice.", words.Count(len(outcome.Left), "instance")))
	}
	for _, warning := range outcome.Warnings {
		warnings = append(warnings, warning+". Correct the code before you apply.")
	}
	judged := *found.Document
	judged.Gaps = doc.Gaps
	if r.branching.wanted() {
		p := pullrequest.Proposal{Files: files, Warnings: warnings}
		if len(outcome.Errors) > 0 {
			p.Warnings = append(p.Warnings, "The plan failed, so it may not have reached every resource: "+words.Some(outcome.Errors, 5))
		}
		if target.Gated {
			p.Workspace = target.Workspace
		}
		return cmp.Or(a.propose(ctx, r, found, target.Root, doc, p), r.verdict(&judged))
	}
	if err := importer.Write(found.Repository.Dir, files); err != nil {
		return err
	}
	if err := a.print(doc, &r.output); err != nil {
		return err
	}
	a.status.say(fmt.Sprintf("\nFound %d of %s in %s. %s", len(outcome.Imports), words.Count(len(doc.Imports), "instance"), words.Count(outcome.Plans, "plan"), summary))
	for _, warning := range warnings {
		a.status.Warn(warning)
	}
	return r.verdict(&judged)
}
