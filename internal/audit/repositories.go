package audit

import (
	"context"
	"slices"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/git/checkout"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/pkg/result"
)

// histories is how many repositories' histories are read at once.
const histories = 4

// readConfigs joins the repositories' recorded decisions. On the same thing, the first one's counts.
func (r *readings) readConfigs() {
	r.configs = map[string]*config.Config{}
	for i, tree := range r.repository.Trees() {
		own, gaps := config.Load(r.repository.TreeDir(tree))
		r.configGaps = append(r.configGaps, inRepository(tree, gaps)...)
		r.inheritConfigs(tree, own)
		r.configs[tree.Name] = own
		if i == 0 {
			r.config = own
		} else {
			r.config.Manual = slices.Concat(own.Manual, r.config.Manual)
		}
	}
}

// inRepository marks gaps whose paths are relative to one repository already.
func inRepository(tree tfconfig.Tree, gaps []result.Gap) []result.Gap {
	for i := range gaps {
		gaps[i].Repository = tree.Name
	}
	return gaps
}

// warnOfRootless keeps a wrong directory from hiding among right ones.
func (r *readings) warnOfRootless() {
	for _, tree := range r.repository.Trees() {
		if tree.Name != "" && !slices.ContainsFunc(r.repository.Roots, func(root *tfconfig.Root) bool {
			home, _, _ := r.repository.TreeOf(root.Path)
			return home == tree
		}) {
			r.Observer.Warn(tree.Name + " holds no root module: check that it is the directory you meant")
		}
	}
}

func (r *readings) readHistories(ctx context.Context) {
	trees := r.repository.Trees()
	scans := parallel.Map(trees, histories, func(tree tfconfig.Tree) secretscan.History {
		return secretscan.ScanHistory(ctx, r.repository.TreeDir(tree))
	})
	commits := map[string]int{}
	r.committedIn = map[string]tfconfig.Tree{}
	for i, tree := range trees {
		r.history.Add(tree.Path, scans[i])
		r.history.Gaps = append(r.history.Gaps, inRepository(tree, scans[i].Gaps)...)
		clone, _ := checkout.Top(r.repository.TreeDir(tree))
		commits[clone] = max(commits[clone], scans[i].Commits)
		for _, name := range r.history.Paths() {
			if _, seen := r.committedIn[name]; !seen {
				r.committedIn[name] = tree
			}
		}
	}
	for _, n := range commits {
		r.history.Commits += n
	}
}

// lookUpGaps looks for a gap's ID in every config. Its own repository's may also
// know it by the ID that it has when that repository is audited alone.
func (r *readings) lookUpGaps(doc *result.Document) {
	alone := map[string]identifiers{}
	for i := range doc.Gaps {
		g := &doc.Gaps[i]
		if g.Repository != "" {
			if alone[g.Repository] == nil {
				alone[g.Repository] = identifiers{}
			}
			bare := *g
			bare.Repository, bare.Identity.Reason = "", withoutRepository(g.Repository, g.Identity.Reason)
			if reason := r.configs[g.Repository].AcceptedGaps[alone[g.Repository].gap(&bare)]; reason != "" {
				g.Accepted = reason
			}
		}
		for _, tree := range r.repository.Trees() {
			if g.Accepted == "" {
				g.Accepted = r.configs[tree.Name].AcceptedGaps[g.ID]
			}
		}
		if g.Accepted == "" {
			g.Accepted = r.gapAcceptedAbove(*g)
		}
	}
}

// Home is the absolute path of the first repository, which gets the report.
func (s *Survey) Home() string { return s.Repository.TreeDir(s.Repository.Trees()[0]) }

// LocateImports makes each import's file relative to its own repository.
func (s *Survey) LocateImports(imports []result.Import) {
	for i := range imports {
		if tree, rest, ok := s.Repository.TreeOf(imports[i].File); ok && imports[i].File != "" {
			imports[i].Repository, imports[i].File = tree.Name, rest
		}
		if _, rest, ok := s.Repository.TreeOf(imports[i].Config); ok && imports[i].Config != "" {
			imports[i].Config = rest
		}
	}
}
