package diagram

import (
	"fmt"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

// Graphviz reads entities in plain labels too.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// DOT returns a graph for Graphviz, with its title and notes.
func DOT(g *result.Graph) string {
	top, arrows := tree(g)
	var out strings.Builder
	out.WriteString("digraph takeover {\n  graph [rankdir=LR, fontname=Helvetica, fontsize=12, labelloc=t, labeljust=l, " +
		"nodesep=0.15, pad=0.2, label=\"")
	for _, line := range append([]string{g.Title}, g.Notes...) {
		out.WriteString(dotEscaper.Replace(clip(line, 200)) + `\l`)
	}
	out.WriteString("\"]\n  node [shape=box, style=\"rounded,filled\", fillcolor=white, color=\"#59636e\", " +
		"fontname=Helvetica, fontsize=11]\n")
	out.WriteString("  edge [color=\"#59636e\", arrowsize=0.7, fontname=Helvetica, fontsize=10]\n")
	dotBoxes(&out, top, "  ")
	for _, a := range arrows {
		fmt.Fprintf(&out, "  %s -> %s", a.from.id, a.to.id)
		if a.mark != "" {
			fmt.Fprintf(&out, " [style=dashed, label=%q]", a.mark)
		}
		out.WriteByte('\n')
	}
	return out.String() + "}\n"
}

var dotTones = map[string]string{
	"warn": `, style="rounded,filled,dashed", color="#9a6700", fillcolor="#fff8c5"`,
	"bad":  `, style="filled,bold", color="#cf222e", fillcolor="#ffebe9"`,
}

func dotBoxes(out *strings.Builder, parent *box, indent string) {
	for _, b := range parent.children {
		if b.group != nil {
			fill := "#f6f8fa"
			if b.isVPC() {
				fill = "#ddf4ff"
			}
			fmt.Fprintf(out, "%ssubgraph cluster_%s {\n%[1]s  graph [label=\"%[3]s\", style=\"rounded,filled\", color=\"#afb8c1\", fillcolor=%[4]q]\n",
				indent, b.id, dotEscaper.Replace(b.heading(labelLength)), fill)
			dotBoxes(out, b, indent+"  ")
			out.WriteString(indent + "}\n")
			continue
		}
		label := strings.ReplaceAll(dotEscaper.Replace(strings.Join(b.lines(labelLength), "\n")), "\n", `\n`)
		fmt.Fprintf(out, "%s%s [label=\"%s\"%s]\n", indent, b.id, label, dotTones[b.tone()])
	}
}
