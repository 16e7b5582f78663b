package html

import (
	"fmt"
	"slices"

	"github.com/takeover/takeover/internal/report/view"
)

// openBars is the number of bars past which a chart folds the rest.
const openBars = 10

// hatching tells the statuses apart without colour.
const hatching = `<svg class="defs" aria-hidden="true"><defs>` +
	`<pattern id="hatch-unmanaged" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">` +
	`<rect width="3.5" height="5"/></pattern>` +
	`<pattern id="hatch-missing" width="4" height="4" patternUnits="userSpaceOnUse"><rect width="4" height="3"/></pattern>` +
	`</defs></svg>`

func (w *writer) figures(figures []view.Figure) {
	if len(figures) == 0 {
		return
	}
	w.raw(`<dl class="figures">`)
	for _, f := range figures {
		w.raw("<div>")
		w.element("dt", "", f.Label)
		w.element("dd", ` class="value"`, f.Value)
		w.element("dd", ` class="faint"`, f.Note)
		w.element("dd", ` class="warn"`, f.Caveat)
		w.raw("</div>")
	}
	w.raw("</dl>\n")
}

func (w *writer) coverage(content view.Web) {
	if len(content.Coverage) == 0 {
		return
	}
	w.heading(2, "Coverage")
	w.blocks(content.Coverage)
	if len(content.ByService) == 0 {
		return
	}
	w.raw(`<ul class="legend">`)
	for _, s := range content.Statuses {
		if slices.Contains(view.Charted[:], s.Status) {
			w.raw(`<li><svg aria-hidden="true"><rect class="`, string(s.Status), `" width="100%" height="100%"/></svg>`)
			w.element("span", ` class="strong"`, string(s.Status))
			w.raw(" ", escaped(s.Meaning), "</li>")
		}
	}
	w.raw("</ul>")
	w.chart("By service", "Service", content.ByService)
	w.chart("By region", "Region", content.ByRegion)
}

func (w *writer) chart(title, subject string, shares []view.Share) {
	longest := 1
	for _, s := range shares {
		longest = max(longest, s.Total())
	}
	w.heading(3, title)
	w.bars(subject, shares[:min(openBars, len(shares))], longest)
	if len(shares) > openBars {
		w.raw("<details><summary>", view.Number(len(shares)-openBars), " more</summary>")
		w.bars(subject, shares[openBars:], longest)
		w.raw("</details>\n")
	}
}

// bars is a table, so that the figures are there for those who cannot see the bars.
func (w *writer) bars(subject string, shares []view.Share, longest int) {
	w.raw(`<div class="scroll"><table class="chart"><thead><tr><th scope="col">`, subject, `</th><td class="bar"></td>`)
	for _, status := range view.Charted {
		w.element("th", ` scope="col" class="number"`, string(status))
	}
	w.raw("</tr></thead><tbody>")
	for _, s := range shares {
		w.raw(`<tr><th scope="row">`, escaped(s.Name))
		if s.Partial {
			w.raw(` <span class="warn">partly read</span>`)
		}
		w.raw(`</th><td class="bar"><svg aria-hidden="true">`)
		var x float64
		for i, n := range s.Counts {
			if width := 100 * float64(n) / float64(longest); n > 0 {
				fmt.Fprintf(w, `<rect class="%s" x="%.2f%%" width="%.2f%%" height="100%%"/>`, view.Charted[i], x, max(width, 0.3))
				x += width
			}
		}
		w.raw("</svg></td>")
		for _, n := range s.Counts {
			if n == 0 {
				w.raw(`<td class="number faint">–</td>`)
			} else {
				w.element("td", ` class="number"`, view.Number(n))
			}
		}
		w.raw("</tr>\n")
	}
	w.raw("</tbody></table></div>")
}
