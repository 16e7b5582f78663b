package audit

import (
	"context"
	"slices"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/pkg/result"
)

// readWorktree comes after the states, so as not to search those again.
func (r *readings) readWorktree(ctx context.Context) {
	if !r.wants(result.CheckSecrets) && !r.wants(result.CheckModules) {
		return
	}
	r.Observer.Progress("Searching the working tree")
	var dirs []string
	for _, tree := range r.repository.Trees() {
		dirs = append(dirs, tree.Path)
	}
	r.worktree = secretscan.ScanWorktree(ctx, r.repository.Dir, dirs, r.found.States)
}

// declarations returns the resources of the roots that --root leaves.
func (r *readings) declarations() (declared []tfconfig.Declaration) {
	for _, root := range r.repository.Roots {
		if len(r.narrowed) == 0 || slices.Contains(r.narrowed, root.Path) {
			declared = append(declared, r.repository.Declarations(root)...)
		}
	}
	return declared
}
