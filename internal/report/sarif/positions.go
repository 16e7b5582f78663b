package sarif

import (
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/takeover/takeover/internal/text/rowpath"
	"github.com/takeover/takeover/pkg/result"
)

// anchor is the file given for rows that belong to none. GitHub needs a location for each alert,
// and one that depended on the roots would reopen the alerts when those change.
const anchor = "INFRA-STATE.md"

type position struct {
	file string
	line int
}

// repositoryPath is a root's path or a state's location, in its repository.
type repositoryPath struct{ repository, name string }

// backendPositions holds the position of the backend block of each root and state.
type backendPositions struct {
	roots, states map[repositoryPath]position
	// directory is the path from the top of the checkout, where code scanning starts, to where the rows' paths start.
	directory string
}

func newBackendPositions(doc *result.Document) backendPositions {
	p := backendPositions{map[repositoryPath]position{}, map[repositoryPath]position{}, doc.Scope.Directory}
	for i := range doc.Roots {
		r := &doc.Roots[i]
		p.roots[repositoryPath{r.Repository, r.Path}] = position{r.Backend.File, r.Backend.Line}
	}
	for i := range doc.States {
		s := &doc.States[i]
		p.states[repositoryPath{s.Repository, s.Location}] = p.root(s.Repository, s.Root)
	}
	return p
}

func (p backendPositions) root(repository, dir string) position {
	return p.roots[repositoryPath{repository, dir}]
}

func (p backendPositions) state(repository, location string) position {
	return p.states[repositoryPath{repository, location}]
}

// first returns the first candidate that is a file within the repository.
func (p backendPositions) first(repository string, candidates ...position) position {
	for _, c := range candidates {
		if file := path.Join(p.directory, c.file); rowpath.IsRelative(c.file) && path.Clean(c.file) != "." && fs.ValidPath(file) {
			return position{path.Join(repository, file), c.line}
		}
	}
	return position{file: path.Join(repository, p.directory, anchor)}
}

func (p position) location() (l location) {
	// A colon in the first segment would be read as a scheme.
	l.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: p.file}).EscapedPath(), ":", "%3A")
	l.Physical.Region.Line = max(p.line, 1)
	return l
}
