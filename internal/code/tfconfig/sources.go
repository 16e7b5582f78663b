package tfconfig

import (
	"cmp"
	"slices"

	"github.com/takeover/takeover/internal/code/hclfile"
)

// Sources returns a directory's code in Terraform's order, overrides last. The files are shared, and must not be changed.
func (r *Repository) Sources(dir string) []*hclfile.File { return slices.Clone(r.module(dir).files) }

// Callee returns the directory of the module that a call in dir names, if its source is a path.
func (r *Repository) Callee(dir, call string) (string, bool) {
	return r.localDir(dir, r.module(dir).source(call))
}

// Users counts, for each directory of code, the roots that it serves as and the module blocks that call it.
func (r *Repository) Users() map[string]int {
	users := map[string]int{}
	var use func(dir string)
	use = func(dir string) {
		if users[dir]++; users[dir] == 1 {
			for _, callee := range r.callees(r.module(dir)) {
				use(callee)
			}
		}
	}
	for _, root := range r.Roots {
		use(cmp.Or(root.Module, root.Path))
	}
	return users
}
