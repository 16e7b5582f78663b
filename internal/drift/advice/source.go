package advice

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/code/hclfile"
)

// read adds the references that a plan leaves out, those of locals and dynamic blocks.
// It reports whether all the module's code could be read.
func (g *graph) read(prefix string, files []*hclfile.File) bool {
	whole := len(files) > 0
	for _, file := range files {
		if len(file.Problems) > 0 || strings.HasSuffix(file.Name, ".json") {
			whole = false
			continue
		}
		for _, block := range file.Body.Blocks {
			switch block.Type {
			case "locals":
				for name, attribute := range block.Body.Attributes {
					g.mentioned(prefix, prefix+"local."+name, attribute)
				}
			case "resource":
				g.mentioned(prefix, prefix+strings.Join(block.Labels, "."), block.Body)
			case "data":
				g.mentioned(prefix, prefix+"data."+strings.Join(block.Labels, "."), block.Body)
			}
		}
	}
	return whole
}

func (g *graph) mentioned(prefix, node string, code hclsyntax.Node) {
	_ = hclsyntax.VisitAll(code, func(n hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		if reference, ok := n.(*hclsyntax.ScopeTraversalExpr); ok {
			g.link(prefix, node, []string{strings.Join(addrs.Names(reference.Traversal), ".")}, false)
		}
		return nil
	})
}
