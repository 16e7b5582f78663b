// Package rowpath knows which texts of a document's rows are paths in a repository.
package rowpath

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

// IsRelative reports whether a location is a relative path, and not a URL, an absolute path or standard input.
func IsRelative(location string) bool {
	return location != "" && location != "-" && !strings.Contains(location, "://") && !filepath.IsAbs(location)
}

// OfRoot returns the paths and locations in a root's row. It first copies the row's lists, so they can be changed.
func OfRoot(root *result.Root) []*string {
	paths := []*string{&root.Path, &root.Backend.File}
	root.Backend.Sources, root.Reads = slices.Clone(root.Backend.Sources), slices.Clone(root.Reads)
	for i, source := range root.Backend.Sources {
		if !strings.HasPrefix(source, "--") {
			paths = append(paths, &root.Backend.Sources[i])
		}
	}
	for i := range root.Reads {
		read := &root.Reads[i]
		read.Roots, paths = slices.Clone(read.Roots), append(paths, &read.File, &read.Location)
		for j := range read.Roots {
			paths = append(paths, &read.Roots[j])
		}
	}
	return paths
}
