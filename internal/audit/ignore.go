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
	"github.com/takeover/takeover/pkg/result"
)

// readDriftignore fails only for a file that the user named.
func (r *readings) readDriftignore() error {
	if !r.wants(result.CheckInventory) {
		return nil
	}
	path := cmp.Or(r.Driftignore, filepath.Join(r.repository.Dir, driftignore.Name))
	text, err := textfile.Read(path, driftignore.MaxSize)
	if problem, ok := errors.AsType[*fs.PathError](err); ok {
		err = problem.Err
	}
	switch {
	case err == nil:
		r.ignore = driftignore.Parse(r.cite(path), text)
	case r.Driftignore != "":
		return fmt.Errorf("--driftignore %s: %w; name a readable file, relative to the working directory", path, err)
	case !errors.Is(err, fs.ErrNotExist):
		r.configGaps = append(r.configGaps, result.Gap{Scope: driftignore.Name, Reason: "it ignores nothing, since it cannot be read: " + err.Error(),
			Fix: "make it a text file that this user can read"})
	}
	return nil
}

// cite spells a path the same on every machine: from the repository, or else by its last part.
func (r *readings) cite(path string) string {
	absolute, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(r.repository.Dir, absolute); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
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
	if r.ignore != nil {
		for _, warning := range r.ignore.Apply(inventory) {
			r.Observer.Warn(warning)
		}
	}
}
