package audit

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/rowpath"
	"github.com/takeover/takeover/pkg/result"
)

// elsewhere stands for the root of each state in the rest of a checkout, where judges choose states by root.
// No directory can have this name.
const elsewhere = "\x00"

// parentConfig is the config of a directory above a tree, in the same checkout.
type parentConfig struct {
	*config.Config
	tree tfconfig.Tree
	// below is the tree's path from that directory.
	below string
}

// inheritConfigs adds to a tree's config those of the directories above it.
func (r *readings) inheritConfigs(tree tfconfig.Tree, own *config.Config) {
	for _, dir := range r.repository.Parents(tree) {
		absolute := filepath.Join(r.repository.Dir, dir)
		parent, gaps := config.Load(absolute)
		for _, gap := range gaps {
			gap = phrase.MapScope(gap, func(scope string) string { return path.Join(dir, scope) })
			if !slices.Contains(r.configGaps, gap) {
				r.configGaps = append(r.configGaps, gap)
			}
		}
		below := relative(absolute, r.repository.TreeDir(tree))
		own.Inherit(parent, below)
		r.parents = append(r.parents, parentConfig{parent, tree, below})
	}
}

// allStates returns the run's states, and then those of the rest of the checkout.
func (r *readings) allStates() []tfstate.Stored { return slices.Concat(r.found.States, r.found.Others) }

// statesToMask is allStates for a judge that takes values from every state, and reports on those that the run includes.
func (r *readings) statesToMask() []tfstate.Stored {
	all := r.allStates()
	for i := len(r.found.States); i < len(all); i++ {
		all[i].Row.Root = elsewhere
	}
	return all
}

// chooseStates says which states get rows in the inventory, and which others count in its coverage.
func (r *readings) chooseStates() (include func(*result.State) bool, counted map[string]bool) {
	outside := map[string]bool{}
	for _, state := range r.found.Others {
		outside[state.Row.Location] = true
	}
	if len(r.Roots)+len(r.Workspaces) == 0 {
		counted = outside
	}
	return func(state *result.State) bool {
		return !outside[state.Location] && r.includes(state.Root, state.Workspace)
	}, counted
}

// pathInText matches what may be a path in a scope or subject such as "backend of a/x, a/y" or "main.tf:3".
var pathInText = regexp.MustCompile(`[^\s,]+`)

// fromParent returns a function that spells the paths in a row's text as a run in the parent's directory does.
// It returns nil for a row of another repository.
func (r *readings) fromParent(parent parentConfig, repository string) func(string) string {
	if repository != "" && repository != parent.tree.Name {
		return nil
	}
	base := r.repository.Dir
	if repository != "" {
		base = r.repository.TreeDir(parent.tree)
	}
	prefix := path.Join(parent.below, relative(r.repository.TreeDir(parent.tree), base))
	return func(text string) string {
		return pathInText.ReplaceAllStringFunc(text, func(word string) string {
			name, _, _ := strings.Cut(word, ":")
			if !rowpath.IsRelative(word) || name == "" {
				return word
			}
			// A state that is absent has no file.
			if _, err := os.Lstat(filepath.Join(base, name)); err != nil && path.Ext(name) != ".tfstate" {
				return word
			}
			return path.Join(prefix, name) + word[len(name):]
		})
	}
}

// gapAcceptedAbove returns the reason that a config above gives for a gap, which has another ID there.
func (r *readings) gapAcceptedAbove(g result.Gap) (reason string) {
	for _, parent := range r.parents {
		if spell := r.fromParent(parent, g.Repository); spell != nil && len(parent.AcceptedGaps) > 0 {
			there := phrase.MapScope(g, spell)
			there.Repository, there.State = "", spell(g.State)
			reason = cmp.Or(reason, parent.AcceptedGaps[identifiers{}.gap(&there)])
		}
	}
	return reason
}

// findingAcceptedAbove is the same for a finding. One that only an address in the code
// identifies may have the ID of another root's there, and so is not accepted.
func (r *readings) findingAcceptedAbove(f *result.Finding) (reason string) {
	for _, parent := range r.parents {
		spell := r.fromParent(parent, f.Repository)
		if spell == nil || len(parent.AcceptedFindings) == 0 {
			continue
		}
		subject := spell(f.Subject)
		if f.File == "" || f.State != "" || subject != f.Subject || strings.Contains(subject, "://") {
			reason = cmp.Or(reason, parent.AcceptedFindings[identifiers{}.next("finding", f.Rule, subject, spell(f.State))])
		}
	}
	return reason
}
