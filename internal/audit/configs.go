package audit

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/takeover/takeover/internal/check"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/text/phrase"
)

// parentConfig is the config of a directory above a tree, in the same checkout.
type parentConfig struct {
	*config.Config
	tree tfconfig.Tree
	// below is the tree's path from that directory.
	below string
}

// readConfigs joins the repositories' recorded decisions. On the same thing, the first one's counts.
func (r *run) readConfigs() {
	r.in.Configs = map[string]*config.Config{}
	for i, tree := range r.in.Repository.Trees() {
		own, gaps := config.Load(r.in.Repository.TreeDir(tree))
		r.in.ConfigGaps = append(r.in.ConfigGaps, check.InRepository(tree, gaps)...)
		r.inheritConfigs(tree, own)
		r.in.Configs[tree.Name] = own
		if i == 0 {
			r.in.Config = own
		} else {
			r.in.Config.Manual = slices.Concat(own.Manual, r.in.Config.Manual)
		}
	}
}

// inheritConfigs adds to a tree's config those of the directories above it.
func (r *run) inheritConfigs(tree tfconfig.Tree, own *config.Config) {
	for _, dir := range r.in.Repository.Parents(tree) {
		absolute := filepath.Join(r.in.Repository.Dir, dir)
		parent, gaps := config.Load(absolute)
		for _, gap := range gaps {
			gap = phrase.MapScope(gap, func(scope string) string { return path.Join(dir, scope) })
			if !slices.Contains(r.in.ConfigGaps, gap) {
				r.in.ConfigGaps = append(r.in.ConfigGaps, gap)
			}
		}
		below := relative(absolute, r.in.Repository.TreeDir(tree))
		own.Inherit(parent, below)
		r.parents = append(r.parents, parentConfig{parent, tree, below})
	}
}
