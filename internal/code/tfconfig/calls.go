package tfconfig

import (
	"cmp"
	"slices"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/phrase"
)

// maxCalls bounds the module calls followed from one root: modules that each call the next twice give millions.
const maxCalls = 5000

// followCalls notes the code that a root calls and that is not read: what is past the
// limit, and broken files of the modules that lie outside the directories which were searched.
func (r *Repository) followCalls(searched tree) {
	// sizes counts a module and all the calls below it.
	sizes := map[string]int{}
	var size func(dir string) int
	size = func(dir string) int {
		if n, seen := sizes[dir]; seen {
			return n
		}
		sizes[dir] = 0 // A call that closes a cycle is not followed.
		m, n := r.module(dir), 1
		if _, wasSearched := searched[dir]; !wasSearched {
			r.noteProblems(m)
		}
		for _, callee := range r.callees(m) {
			n = min(n+size(callee), maxCalls+1)
		}
		sizes[dir] = n
		return n
	}
	for _, root := range r.Roots {
		if size(cmp.Or(root.Module, root.Path)) > maxCalls {
			r.blindSpot(phrase.Verbatim(root.Path), phrase.New("code.call-limit", "only its first %d module calls were followed", maxCalls), "split it into smaller roots")
		}
	}
}

// declaresResources reports whether an apply of a root's code may have made something.
func (m *module) declaresResources() bool {
	return len(m.blocks["resource"])+len(m.blocks["module"]) > 0 || slices.ContainsFunc(m.files, (*hclfile.File).Broken)
}
