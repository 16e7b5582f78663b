package secretscan

import (
	"cmp"
	"path"
	"slices"
)

// Add joins the history of the repository in dir, whose paths then start with dir. Two
// directories of one git repository have the same files, which count once. The gaps and
// the count of commits are left to the caller. The other history must not be used again.
func (h *History) Add(dir string, other History) {
	for _, file := range other.files {
		file.first.Path = path.Join(dir, file.first.Path)
		for key, l := range file.leaks {
			l.place.Path = path.Join(dir, l.place.Path)
			file.leaks[key] = l
		}
		h.files = append(h.files, file)
	}
	slices.SortStableFunc(h.files, func(a, b *committedFile) int { return cmp.Compare(a.first.Path, b.first.Path) })
	h.files = slices.CompactFunc(h.files, func(a, b *committedFile) bool { return a.first.Path == b.first.Path })
}

// Paths returns the paths at which states and plans were committed.
func (h *History) Paths() (paths []string) {
	for _, file := range h.files {
		paths = append(paths, file.first.Path)
	}
	return paths
}
