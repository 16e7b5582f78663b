// Package modulecheck is the check of the modules' interfaces and calls. The rules are in modules.
package modulecheck

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/check"
	"github.com/takeover/takeover/internal/check/modules"
	"github.com/takeover/takeover/internal/check/rule"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

// Check is the modules check.
type Check struct {
	// Only narrows the check to these directories.
	Only []string

	repository *tfconfig.Repository
	modules    []result.Module
	findings   []result.Finding
	gaps       []result.Gap
}

// Name implements [check.Check].
func (*Check) Name() result.CheckName { return result.CheckModules }

// Rules implements [check.Check].
func (*Check) Rules() []rule.Rule { return modules.Rules }

// Operations implements [check.Check].
func (*Check) Operations() check.Operations { return check.Operations{} }

// Read links the modules to their callers, and reads from git who worked on each root.
func (c *Check) Read(ctx context.Context, in *check.Input) error {
	c.repository = in.Repository
	outlines := c.repository.Outlines(secrets.InDefault)
	c.modules, c.findings = modules.Judge(outlines, len(c.repository.Gaps) > 0, c.treeOf)
	if err := c.narrow(); err != nil {
		return err
	}
	in.Observer.Progress("Reading git history")
	for _, tree := range c.repository.Trees() {
		c.readWork(ctx, tree)
	}
	c.locate()
	return nil
}

// ReadAccount reads nothing.
func (c *Check) ReadAccount(_ context.Context, in *check.Input, _ *check.Account) check.Judge {
	return func(*check.Draft) (check.Outcome, error) {
		rows := result.Document{Modules: c.modules}
		for _, dir := range c.Only {
			rows.Scope.Filters = append(rows.Scope.Filters, shell.Command("--module", dir))
		}
		status := check.Ran(in.CodeIncomplete(), result.Counts{Modules: len(c.modules)})
		return check.Outcome{Rows: rows, Findings: c.findings, Gaps: c.gaps, Status: status}, nil
	}
}

func (c *Check) treeOf(name string) (repository, rest string) {
	tree, rest, _ := c.repository.TreeOf(name)
	return tree.Name, path.Clean(rest)
}

func (c *Check) narrow() error {
	if len(c.Only) == 0 {
		return nil
	}
	chosen := map[string]bool{}
	for _, dir := range c.Only {
		absolute, _ := filepath.Abs(dir) // If it fails, the other spelling may still match.
		i := slices.IndexFunc(c.modules, func(m result.Module) bool {
			return c.repository.Cite(m.Path) == path.Clean(filepath.ToSlash(dir))
		})
		if i < 0 {
			i = slices.IndexFunc(c.modules, func(m result.Module) bool { return filepath.Join(c.repository.Dir, m.Path) == absolute })
		}
		if i < 0 {
			return fmt.Errorf("--module %s holds no Terraform code: run without --module to list the directories that do", dir)
		}
		chosen[c.modules[i].Path] = true
	}
	c.modules = slices.DeleteFunc(c.modules, func(m result.Module) bool { return !chosen[m.Path] })
	c.findings = slices.DeleteFunc(c.findings, func(f result.Finding) bool {
		dir, _, _ := strings.Cut(f.Subject, ": ")
		return !chosen[dir]
	})
	return nil
}

func (c *Check) readWork(ctx context.Context, tree tfconfig.Tree) {
	var roots []string
	for _, root := range c.repository.Roots {
		if name, rest := c.treeOf(root.Path); name == tree.Name {
			roots = append(roots, rest)
		}
	}
	if len(roots) == 0 {
		return
	}
	work, gap := modules.ReadWork(ctx, c.repository.TreeDir(tree), roots)
	if gap != nil {
		gap.Repository = tree.Name
		c.gaps = append(c.gaps, *gap)
	}
	for i := range c.modules {
		if name, rest := c.treeOf(c.modules[i].Path); name == tree.Name {
			c.modules[i].Work = work[rest]
		}
	}
}

// locate makes each module's paths relative to its own repository. Callers and callees may be in another, and are cited.
func (c *Check) locate() {
	for i := range c.modules {
		m := &c.modules[i]
		m.Repository, m.Path = c.treeOf(m.Path)
		for j := range m.Callers {
			m.Callers[j] = c.repository.Cite(m.Callers[j])
		}
		for j := range m.Calls {
			call := &m.Calls[j]
			_, call.File = c.treeOf(call.File)
			if call.Module != "" {
				call.Module = c.repository.Cite(call.Module)
			}
		}
	}
}
