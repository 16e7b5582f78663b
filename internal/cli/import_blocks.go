package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/importer"
	"github.com/takeover/takeover/internal/importer/pullrequest"
	"github.com/takeover/takeover/internal/text/words"
)

// writeBlocks is import --blocks-only.
func (a *app) writeBlocks(ctx context.Context, found *audit.Survey, r *importRun) error {
	root, err := r.findRoot(found)
	if err != nil {
		return err
	}
	workspace, err := importer.BlocksWorkspace(found, root, r.workspace())
	if err != nil {
		return err
	}
	if err := cmp.Or(safeToImport(found, r.choice.Force), importer.CheckAccount(found, root, workspace)); err != nil {
		return err
	}
	rows, left, err := importer.ChooseRows(found, root, &r.choice)
	if err != nil {
		return err
	}
	terraform := r.terraform(found, root, workspace)
	if r.branching.wanted() {
		drafted, files, err := importer.DraftBlocks(found.Repository, root, rows, workspace, terraform)
		if err != nil {
			return err
		}
		a.sayLeftOut(drafted.Skipped, left)
		p := pullrequest.Proposal{Files: files, Workspace: workspace, NeedsConfig: true}
		if workspace != "" {
			p.Warnings = []string{"Terraform runs these blocks in every workspace: apply them in the one that they are for, then delete them."}
		}
		if err := a.propose(ctx, r, found, root, importDocument(found, drafted.Imports), p); err != nil {
			return err
		}
		return r.verdict(found.Document)
	}
	written, err := importer.WriteBlocks(found.Repository, root, rows, workspace, terraform)
	if err != nil {
		return err
	}
	if err := a.print(importDocument(found, written.Imports), &r.output); err != nil {
		return err
	}
	a.sayLeftOut(written.Skipped, left)
	if written.Added == 0 {
		a.status.say("\nNo new import block to write.")
	} else {
		a.status.say(fmt.Sprintf("\nWrote %s to %s. Read them, then run:\n%s",
			words.Count(written.Added, "import block"), found.Repository.Cite(written.File),
			pasted(found, root, terraform.DraftResources())))
	}
	return r.verdict(found.Document)
}
