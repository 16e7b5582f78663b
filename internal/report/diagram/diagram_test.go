package diagram

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/takeover/takeover/pkg/result"
)

func TestHostileNamesStayText(t *testing.T) {
	const name = "\"]<script>`%%{i}\\\n\x1b\uffff&"
	g := &result.Graph{
		Title: name, Notes: []string{name},
		Groups: []result.GraphGroup{{ID: name, Parent: name, Label: name, Mark: name}},
		Nodes:  []result.GraphNode{{ID: name, Group: name, Label: name, Detail: name, Mark: name}, {ID: "b"}},
		Edges:  []result.GraphEdge{{From: name, To: "b", Mark: name}, {From: "b", To: name}, {From: "b", To: "absent"}},
	}
	for _, text := range []string{MermaidFile(g), SVGFile(g)} {
		if strings.Contains(text, "<script") || strings.Contains(text, "\x1b") {
			t.Errorf("markup got through:\n%s", text)
		}
	}
	if text := MermaidFile(g); strings.Contains(text, "`") || strings.Contains(text, "%%{") {
		t.Errorf("Mermaid could act on:\n%s", text)
	}
	if err := xml.Unmarshal([]byte(SVGFile(g)), &struct{}{}); err != nil {
		t.Error(err)
	}
	if text := DOT(g); !strings.Contains(text, `n1 [label="\"]<script>`+"`"+`%%{i}\\\\n\\x1b`) {
		t.Errorf("DOT is not escaped:\n%s", text)
	}
}

func TestMermaidFitsGitHub(t *testing.T) {
	g := &result.Graph{}
	for range 150 {
		g.Nodes = append(g.Nodes, result.GraphNode{Label: strings.Repeat("☃", 99), Detail: strings.Repeat("☃", 99)})
	}
	if size := len(MermaidFile(g)); size > 50000 {
		t.Errorf("it has %d bytes", size)
	}
}
