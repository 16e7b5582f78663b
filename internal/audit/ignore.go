package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/check/driftignore"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

// readDriftignore fails only for a file that the user named.
func (r *readings) readDriftignore() (err error) {
	if !r.wants(result.CheckInventory) {
		return nil
	}
	trees := r.repository.Trees()
	if r.Driftignore != "" {
		return r.readDriftignoreAt(r.Driftignore, r.cite(r.Driftignore), r.cite(r.Driftignore), "")
	}
	seen := map[string]bool{}
	for _, tree := range trees {
		path := filepath.Join(r.repository.TreeDir(tree), driftignore.Name)
		err = errors.Join(err, r.readDriftignoreAt(path, r.cite(path), driftignore.Name, tree.Name))
		for _, dir := range r.repository.Parents(tree) {
			if name := dir + "/" + driftignore.Name; !seen[dir] {
				err = errors.Join(err, r.readDriftignoreAt(filepath.Join(r.repository.Dir, name), name, name, ""))
			}
			seen[dir] = true
		}
	}
	return err
}

// readDriftignoreAt reads one file, which rows cite by name. A problem with it is a gap of that scope and repository.
func (r *readings) readDriftignoreAt(path, name, scope, repository string) error {
	report := func(reason phrase.Phrase, fix string) {
		gap := phrase.Gap(phrase.Verbatim(scope), reason, fix)
		gap.Repository = repository
		r.configGaps = append(r.configGaps, gap)
	}
	text, err := textfile.Read(path, driftignore.MaxSize)
	if problem, ok := errors.AsType[*fs.PathError](err); ok {
		err = problem.Err
	}
	switch {
	case err == nil:
		file := driftignore.Parse(name, text)
		r.ignores = append(r.ignores, file)
		if file.Conflicted {
			report(phrase.New("driftignore.conflict", "it has conflict markers, so it is not known which lines count"), "finish the merge")
		}
	case r.Driftignore != "":
		return fmt.Errorf("--driftignore %s: %w; name a readable file, relative to the working directory", path, err)
	case !errors.Is(err, fs.ErrNotExist):
		report(phrase.New("driftignore.unreadable", "it ignores nothing, since it cannot be read: %s", err), "make it a text file that this user can read")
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
		Rows: doc.Resources, Coverage: doc.Coverage, Types: catalog.Types(), StateResources: r.stateResources, Listings: r.estate,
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
