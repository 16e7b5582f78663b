package diagram

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/takeover/takeover/pkg/result"
)

// mermaidRoom leaves space for comments within GitHub's 50,000 characters.
const mermaidRoom = 46000

// Mermaid returns a flowchart, without a fence. It holds no backtick, and leaves the title and notes to the caller.
func Mermaid(g *result.Graph) string {
	top, arrows := tree(g)
	for length := labelLength; ; length /= 2 {
		var out strings.Builder
		out.WriteString("flowchart LR\n")
		mermaidBoxes(&out, top, "  ", length)
		for _, a := range arrows {
			line := "-->"
			if a.mark != "" {
				line = "-. " + a.mark + " .->"
			}
			fmt.Fprintf(&out, "  %s %s %s\n", a.from.id, line, a.to.id)
		}
		out.WriteString("  classDef warn stroke:#bf8700,stroke-width:2px,stroke-dasharray:6 3\n  classDef bad " +
			"stroke:#e5484d,stroke-width:3px,stroke-dasharray:2 3\n")
		out.WriteString("  classDef group fill:#8888880f,stroke:#888\n  classDef vpc fill:#3b82f61a,stroke:#3b82f6\n")
		if out.Len() <= mermaidRoom || length < 4 {
			return out.String()
		}
	}
}

// MermaidFile returns the flowchart with its title and notes as comments.
func MermaidFile(g *result.Graph) string {
	text := Mermaid(g)
	for _, note := range append([]string{g.Title}, g.Notes...) {
		// Mermaid obeys a directive even within a comment.
		text += "  %% " + strings.NewReplacer("%", "%25", "`", "'", "<", "(", ">", ")").Replace(clip(note, 200)) + "\n"
	}
	return text
}

func mermaidBoxes(out *strings.Builder, parent *box, indent string, length int) {
	for _, b := range parent.children {
		if b.group != nil {
			class := "group"
			if b.isVPC() {
				class = "vpc"
			}
			fmt.Fprintf(out, "%ssubgraph %s[\"%s\"]\n%[1]s  direction LR\n", indent, b.id, mermaidText(b.heading(length)))
			mermaidBoxes(out, b, indent+"  ", length)
			fmt.Fprintf(out, "%send\n%[1]sclass %s %s\n", indent, b.id, class)
			continue
		}
		lines := b.lines(length)
		for i := range lines {
			lines[i] = mermaidText(lines[i])
		}
		shape := `%s%s["%s"]`
		if b.node.Count > 1 {
			shape = `%s%s[["%s"]]`
		}
		fmt.Fprintf(out, shape, indent, b.id, strings.Join(lines, "<br>"))
		if b.tone() != "" {
			out.WriteString(":::" + b.tone())
		}
		out.WriteByte('\n')
	}
}

// mermaidText spells as entities all that Mermaid, or the Markdown in its labels, could act on.
func mermaidText(text string) string {
	if strings.TrimSpace(text) == "" {
		return "#160;"
	}
	var out strings.Builder
	runes := []rune(text)
	plain := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		switch {
		// Mermaid reads "direction LR" as a statement wherever it stands.
		case r == ' ' && strings.HasSuffix(out.String(), "direction"):
			out.WriteString("#32;")
		case plain(i), strings.ContainsRune("/,()×…", r), r == ' ' && i > 0, strings.ContainsRune("_.-", r) && plain(i-1) && plain(i+1):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
