package tfconfig

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/takeover/takeover/internal/hclfile"
	"github.com/takeover/takeover/pkg/result"
)

// caches hold copies of other people's code.
var caches = []string{".git", ".terraform", ".terragrunt-cache", "node_modules"}

// listing holds the sorted names in one directory.
type listing struct{ files, dirs []string }

func (l listing) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(l.files, name) || slices.Contains(l.dirs, name)
	})
}

// tree maps each directory of the repository to its listing.
type tree map[string]listing

func (t tree) dirs() []string { return slices.Sorted(maps.Keys(t)) }

func (r *Repository) list(dir string) (listing, error) {
	entries, err := os.ReadDir(r.abs(dir))
	var l listing
	for _, entry := range entries {
		isDir := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(r.abs(path.Join(dir, entry.Name())))
			isDir = err == nil && info.IsDir()
		}
		if isDir {
			l.dirs = append(l.dirs, entry.Name())
		} else {
			l.files = append(l.files, entry.Name())
		}
	}
	return l, err
}

// walk lists the repository. It follows no link to a directory: one inside is
// reached by its own name, and one outside is not part of the repository.
func (r *Repository) walk(ctx context.Context) tree {
	found := tree{}
	for queue := r.tops(); len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		dir := queue[0]
		l, err := r.list(dir)
		if err != nil {
			r.blindSpot(dir, "the directory cannot be listed: "+hclfile.Cause(err), "make it a directory that you can read")
		}
		found[dir] = l
		for _, name := range l.dirs {
			child := path.Join(dir, name)
			info, err := os.Lstat(r.abs(child))
			switch {
			case slices.Contains(caches, name):
			case err != nil || info.Mode()&fs.ModeSymlink == 0:
				queue = append(queue, child)
			case !r.inside(r.canonical(child)) && !underModules(r.own(child)) && r.holdsCode(child, 2):
				r.blindSpot(child, "the link leads to Terraform code outside the repository, which was not searched for roots",
					"run takeover on a directory that holds both, or give that code's states with --state")
			}
		}
	}
	return found
}

func (r *Repository) holdsCode(dir string, depth int) bool {
	l, _ := r.list(dir)
	return slices.ContainsFunc(l.files, isConfigFile) ||
		depth > 0 && slices.ContainsFunc(l.dirs, func(name string) bool { return r.holdsCode(path.Join(dir, name), depth-1) })
}

// blindSpot records a gap behind which there could be a root.
func (r *Repository) blindSpot(scope, reason, fix string) {
	r.Gaps = append(r.Gaps, result.Gap{Scope: scope, Reason: reason, Fix: fix})
	r.MayHideStates = true
}
