package cli

import (
	"fmt"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/importer"
	"github.com/takeover/takeover/internal/words"
)

// writeBlocks is import --blocks-only.
func (a *app) writeBlocks(found *audit.Survey, r *importRun) error {
	root, err := importer.FindRoot(found.Repository, r.Roots)
	if err != nil {
		return err
	}
	workspace, err := importer.BlocksWorkspace(found, root, r.workspace())
	if err != nil {
		return err
	}
	if err := safeToImport(found, r.choice.Force); err != nil {
		return err
	}
	rows, left, err := importer.ChooseRows(found, root, &r.choice)
	if err != nil {
		return err
	}
	written, err := importer.WriteBlocks(found.Repository, root, rows, workspace)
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
		a.status.say(fmt.Sprintf("\nWrote %s to %s. Read them, then run there:\n  terraform plan -generate-config-out=generated.tf",
			words.Count(written.Added, "import block"), found.Repository.Cite(written.File)))
	}
	return r.verdict(found.Document)
}
