// Package diagram draws a graph as Mermaid, DOT or SVG.
package diagram

import "github.com/takeover/takeover/pkg/result"

// Mermaid returns a flowchart, without a fence. It holds no backtick, and leaves the title and notes to the caller.
func Mermaid(g *result.Graph) string { return "flowchart LR\n" }

// DOT returns a graph for Graphviz, with its title and notes.
func DOT(g *result.Graph) string { return "digraph {}\n" }

// SVG returns an svg element for an HTML page, which must hold [CSS]. It has no script, style
// element or style attribute, and leaves the title and notes to the caller. Its width and height are its natural size.
func SVG(g *result.Graph) string { return `<svg class="tg"></svg>` }

// CSS styles [SVG] in light and dark. A page can set --tg-bg, --tg-text, --tg-muted, --tg-line,
// --tg-node, --tg-group, --tg-vpc, --tg-warn and --tg-bad on any ancestor.
const CSS = ``
