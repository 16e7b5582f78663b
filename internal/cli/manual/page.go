package manual

import (
	"io/fs"
	"os"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Page is a parsed Markdown file.
type Page struct {
	// Path is relative to the module, with forward slashes.
	Path   string
	source []byte
	nodes  []ast.Node
}

// Pages reads the README and the manual of the module in dir.
func Pages(tb testing.TB, dir string) (pages []Page) {
	tb.Helper()
	paths, _ := fs.Glob(os.DirFS(dir), "docs/*.md")
	for _, path := range append([]string{"README.md"}, paths...) {
		pages = append(pages, Read(tb, dir, path))
	}
	return pages
}

// Read reads one page of the module in dir.
func Read(tb testing.TB, dir, path string) Page {
	tb.Helper()
	source, err := fs.ReadFile(os.DirFS(dir), path)
	if err != nil {
		tb.Fatal(err)
	}
	page := Page{Path: path, source: source}
	tree := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			page.nodes = append(page.nodes, node)
		}
		return ast.WalkContinue, nil
	})
	return page
}

// Blocks returns the text of each fenced block in a language.
func (p Page) Blocks(language string) (blocks []string) {
	for _, node := range p.nodes {
		if block, ok := node.(*ast.FencedCodeBlock); ok && string(block.Language(p.source)) == language {
			blocks = append(blocks, string(block.Lines().Value(p.source)))
		}
	}
	return blocks
}
