package audit

import (
	"errors"

	"github.com/takeover/takeover/internal/check/graph"
	"github.com/takeover/takeover/pkg/result"
)

// drawGraph must run before the document is masked and its paths are made relative.
func (r *readings) drawGraph(doc *result.Document) {
	var options graph.Options
	if r.Graph != nil {
		options = *r.Graph
	} else if len(r.Checks) < len(Everything) {
		return
	}
	in := graph.Input{Code: r.repository, Roots: doc.Roots, Dirs: map[string]string{}, Resources: doc.Resources, Listed: r.estate != nil, Warning: doc.Scope.Warning}
	for _, root := range r.repository.Roots {
		in.Dirs[root.Path] = root.Module
	}
	for _, state := range r.found.States {
		if r.includes(state.Row.Root, state.Row.Workspace) {
			in.States = append(in.States, state)
		}
	}
	var err error
	if doc.Graph, err = graph.Build(in, options); err != nil {
		r.graphErr = errors.New(r.masker.Redact(err.Error()))
	}
}
