package view

import (
	"strings"

	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/pkg/result"
)

func assumptions(backend result.Backend) page.Text {
	return page.Labelled("assumed:", page.Words(strings.Join(backend.Assumptions, "; ")))
}

func (v view) assumedRoots() []page.Block {
	roots := where(v.Roots, func(r result.Root) bool { return len(r.Backend.Assumptions) > 0 && r.Backend.Unresolved == "" })
	return section(3, counted("Roots whose state was located on an assumption", len(roots)), v.rootTable(roots))
}
