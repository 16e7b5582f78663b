package html

import (
	"github.com/takeover/takeover/internal/report/diagram"
	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/pkg/result"
)

// diagram fits the picture to the page. The checkbox gives its natural size, and needs no script.
func (w *writer) diagram(g *result.Graph) {
	if g == nil {
		return
	}
	w.heading(2, "Map")
	w.heading(3, g.Title)
	for _, note := range g.Notes {
		w.block(page.Paragraph(page.Words(note).In(page.Faint)))
	}
	if len(g.Nodes) > 0 {
		w.raw(`<figure><label><input id="zoom" type="checkbox"> Full size</label>`,
			`<div class="scroll" tabindex="0" role="group" aria-label="Diagram">`, diagram.SVG(g), "</div></figure>\n")
	}
}
