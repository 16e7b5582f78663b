package sarif

import (
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/takeover/takeover/internal/text/rowpath"
	"github.com/takeover/takeover/pkg/result"
)

// anchor takes the rows that belong to no file. GitHub needs a location for
// each, and one that followed the roots would reopen them when those change.
const anchor = "INFRA-STATE.md"

type place struct {
	file string
	line int
}

// owned is a root's path or a state's location, in its repository.
type owned struct{ repository, name string }

// places knows the backend block of each root and state.
type places struct {
	roots, states map[owned]place
	// directory leads from the top of the checkout, where code scanning starts, to where rows' paths do.
	directory string
}

func newPlaces(doc *result.Document) places {
	p := places{map[owned]place{}, map[owned]place{}, doc.Scope.Directory}
	for i := range doc.Roots {
		r := &doc.Roots[i]
		p.roots[owned{r.Repository, r.Path}] = place{r.Backend.File, r.Backend.Line}
	}
	for i := range doc.States {
		s := &doc.States[i]
		p.states[owned{s.Repository, s.Location}] = p.root(s.Repository, s.Root)
	}
	return p
}

func (p places) root(repository, dir string) place { return p.roots[owned{repository, dir}] }

func (p places) state(repository, location string) place {
	return p.states[owned{repository, location}]
}

// first returns the first candidate that is a file within the repository.
func (p places) first(repository string, candidates ...place) place {
	for _, c := range candidates {
		if file := path.Join(p.directory, c.file); rowpath.IsRelative(c.file) && path.Clean(c.file) != "." && fs.ValidPath(file) {
			return place{path.Join(repository, file), c.line}
		}
	}
	return place{file: path.Join(repository, p.directory, anchor)}
}

func (p place) location() (l location) {
	// A colon in the first segment would be read as a scheme.
	l.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: p.file}).EscapedPath(), ":", "%3A")
	l.Physical.Region.Line = max(p.line, 1)
	return l
}
