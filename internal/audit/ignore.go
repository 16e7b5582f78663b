package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/takeover/takeover/internal/catalog"
	"github.com/takeover/takeover/internal/driftignore"
	"github.com/takeover/takeover/internal/textfile"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/pkg/result"
)

// readDriftignore fails only for a file that the user named.
func (r *readings) readDriftignore() error {
	if !r.wants(result.CheckInventory) {
		return nil
	}
	trees := r.repository.Trees()
	if r.Driftignore != "" {
		trees = trees[:1]
	}
	for _, tree := range trees {
		if err := r.readDriftignoreOf(tree); err != nil {
			return err
		}
	}
	return nil
}

func (r *readings) readDriftignoreOf(tree tfconfig.Tree) error {
	path := cmp.Or(r.Driftignore, filepath.Join(r.repository.TreeDir(tree), driftignore.Name))
	text, err := textfile.Read(path, driftignore.MaxSize)
	if problem, ok := errors.AsType[*fs.PathError](err); ok {
		err = problem.Err
	}
	switch {
	case err == nil:
		r.ignores = append(r.ignores, driftignore.Parse(r.cite(path), text))
	case r.Driftignore != "":
		return fmt.Errorf("--driftignore %s: %w; name a readable file, relative to the working directory", path, err)
	case !errors.Is(err, fs.ErrNotExist):
		r.configGaps = append(r.configGaps, result.Gap{Scope: driftignore.Name, Reason: "it ignores nothing, since it cannot be read: " + err.Error(),
			Fix: "make it a text file that this user can read", Repository: tree.Name})
	}
	return nil
}

// cite spells a path the same on every machine: from the repository, or else by its last part.
func (r *readings) cite(path string) string {
	absolute, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(r.repository.Dir, absolute); err == nil {
		if _, _, inside := r.repository.TreeOf(filepath.ToSlash(relative)); inside {
			return r.repository.Cite(filepath.ToSlash(relative))
		}
	}
	return filepath.Base(path)
}

func (r *readings) applyDriftignore(doc *result.Document) {
	inventory := &driftignore.Inventory{
		Rows: doc.Resources, Coverage: doc.Coverage, Types: catalog.Types(), Holdings: r.holdings, Estate: r.estate,
		Selection: r.selection, Deep: r.Deep, Partial: len(r.Roots)+len(r.Workspaces) > 0 || doc.Scope.Warning != "",
	}
	if r.DriftctlNames {
		inventory.SetNames()
	}
	for _, file := range r.ignores {
		for _, warning := range file.Apply(inventory) {
			r.Observer.Warn(warning)
		}
	}
}
