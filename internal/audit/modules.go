package audit

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/check/modules"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

// moduleReadings is what the modules check found, with paths from the repositories' common parent.
type moduleReadings struct {
	all      []result.Module
	findings []result.Finding
	gaps     []result.Gap
}

func (r *readings) readModules(ctx context.Context) error {
	if !r.wants(result.CheckModules) {
		return nil
	}
	repo, m := r.repository, &r.modules
	r.readWorktree(ctx)
	m.all, m.findings = modules.Judge(repo.Outlines(secrets.InDefault), len(repo.Gaps) > 0, r.treeOf)
	if err := r.narrowModules(); err != nil {
		return err
	}
	r.Observer.Progress("Reading git history")
	for _, tree := range repo.Trees() {
		var roots []string
		for _, root := range repo.Roots {
			if name, rest := r.treeOf(root.Path); name == tree.Name {
				roots = append(roots, rest)
			}
		}
		if len(roots) == 0 {
			continue
		}
		work, gap := modules.ReadWork(ctx, repo.TreeDir(tree), roots)
		if gap != nil {
			gap.Repository = tree.Name
			m.gaps = append(m.gaps, *gap)
		}
		for i := range m.all {
			if name, rest := r.treeOf(m.all[i].Path); name == tree.Name {
				m.all[i].Work = work[rest]
			}
		}
	}
	return nil
}

func (r *readings) treeOf(name string) (repository, rest string) {
	tree, rest, _ := r.repository.TreeOf(name)
	return tree.Name, path.Clean(rest)
}

func (r *readings) narrowModules() error {
	m, chosen := &r.modules, map[string]bool{}
	if len(r.Modules) == 0 {
		return nil
	}
	for _, dir := range r.Modules {
		absolute, _ := filepath.Abs(dir) // If it fails, the other spelling may still match.
		i := slices.IndexFunc(m.all, func(one result.Module) bool {
			return r.repository.Cite(one.Path) == path.Clean(filepath.ToSlash(dir))
		})
		if i < 0 {
			i = slices.IndexFunc(m.all, func(one result.Module) bool { return filepath.Join(r.repository.Dir, one.Path) == absolute })
		}
		if i < 0 {
			return fmt.Errorf("--module %s holds no Terraform code: run without --module to list the directories that do", dir)
		}
		chosen[m.all[i].Path] = true
	}
	m.all = slices.DeleteFunc(m.all, func(one result.Module) bool { return !chosen[one.Path] })
	m.findings = slices.DeleteFunc(m.findings, func(f result.Finding) bool {
		dir, _, _ := strings.Cut(f.Subject, ": ")
		return !chosen[dir]
	})
	return nil
}

func (r *readings) judgeModules(doc *result.Document) {
	if !r.wants(result.CheckModules) {
		return
	}
	doc.Modules = r.modules.all
	addFindings(doc, r.modules.findings)
	addGaps(doc, result.CheckModules, r.modules.gaps...)
	for _, dir := range r.Modules {
		doc.Scope.Filters = append(doc.Scope.Filters, shell.Command("--module", dir))
	}
	for i := range doc.Modules {
		m := &doc.Modules[i]
		m.Repository, m.Path = r.treeOf(m.Path)
		for j := range m.Callers {
			m.Callers[j] = r.repository.Cite(m.Callers[j])
		}
		for j := range m.Calls {
			call := &m.Calls[j]
			if _, call.File = r.treeOf(call.File); call.Module != "" {
				call.Module = r.repository.Cite(call.Module)
			}
		}
	}
}

// modulesRead says whether any module may have escaped the check, and counts them.
