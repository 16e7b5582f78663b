package workflow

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
func (r *run) writeBlocks(ctx context.Context, found *audit.Survey) error {
	root, err := r.findRoot(found)
	if err != nil {
		return err
	}
	workspace, err := importer.BlocksWorkspace(found, root, r.workspace)
	if err != nil {
		return err
	}
	if err := cmp.Or(safeToImport(found, r.Choice.Force), importer.CheckAccount(found, root, workspace)); err != nil {
		return err
	}
	rows, left, err := importer.ChooseRows(found, root, &r.Choice)
	if err != nil {
		return err
	}
	terraform := r.terraform(found, root, workspace)
	if r.Branch != "" {
		drafted, files, err := importer.DraftBlocks(found.Repository, root, rows, workspace, terraform)
		if err != nil {
			return err
		}
		r.sayLeftOut(drafted.Skipped, left)
		p := pullrequest.Proposal{Files: files, Workspace: workspace, NeedsConfig: true}
		if workspace != "" {
			p.Warnings = []string{"Terraform runs these blocks in every workspace: apply them in the one that they are for, then delete them."}
		}
		return r.propose(ctx, found, root, importDocument(found, drafted.Imports), p)
	}
	written, err := importer.WriteBlocks(found.Repository, root, rows, workspace, terraform)
	if err != nil {
		return err
	}
	if err := r.print(importDocument(found, written.Imports)); err != nil {
		return err
	}
	r.sayLeftOut(written.Skipped, left)
	if written.Added == 0 {
		r.user.Say("\nNo new import block to write.")
	} else {
		r.user.Say(fmt.Sprintf("\nWrote %s to %s. Read them, then run:\n%s",
			words.Count(written.Added, "import block"), found.Repository.Cite(written.File),
			pasted(found, root, terraform.DraftResources())))
	}
	return nil
}
