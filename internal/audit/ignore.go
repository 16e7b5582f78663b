package audit

import (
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
func (r *readings) readDriftignore() (err error) {
	if !r.wants(result.CheckInventory) {
		return nil
	}
	trees := r.repository.Trees()
	if r.Driftignore != "" {
		return r.readDriftignoreAt(r.Driftignore, r.cite(r.Driftignore), result.Gap{Scope: r.cite(r.Driftignore)})
	}
	seen := map[string]bool{}
	for _, tree := range trees {
		path := filepath.Join(r.repository.TreeDir(tree), driftignore.Name)
		err = errors.Join(err, r.readDriftignoreAt(path, r.cite(path), result.Gap{Scope: driftignore.Name, Repository: tree.Name}))
		for _, dir := range r.repository.Parents(tree) {
			if name := dir + "/" + driftignore.Name; !seen[dir] {
				err = errors.Join(err, r.readDriftignoreAt(filepath.Join(r.repository.Dir, name), name, result.Gap{Scope: name}))
			}
			seen[dir] = true
		}
	}
	return err
}

// readDriftignoreAt reads one file, which rows cite by name. The gap says where a problem with it is reported.
func (r *readings) readDriftignoreAt(path, name string, gap result.Gap) error {
	text, err := textfile.Read(path, driftignore.MaxSize)
	if problem, ok := errors.AsType[*fs.PathError](err); ok {
		err = problem.Err
	}
	switch {
	case err == nil:
		file := driftignore.Parse(name, text)
		r.ignores = append(r.ignores, file)
		if file.Conflicted {
			gap.Reason, gap.Fix = "it has conflict markers, so it is not known which lines count", "finish the merge"
			r.configGaps = append(r.configGaps, gap)
		}
	case r.Driftignore != "":
		return fmt.Errorf("--driftignore %s: %w; name a readable file, relative to the working directory", path, err)
	case !errors.Is(err, fs.ErrNotExist):
		gap.Reason, gap.Fix = "it ignores nothing, since it cannot be read: "+err.Error(), "make it a text file that this user can read"
		r.configGaps = append(r.configGaps, gap)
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
		Selection: r.selection, Deep: r.Deep, Partial: len(r.Roots)+len(r.Workspaces)+len(r.found.Others) > 0 || doc.Scope.Warning != "",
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
