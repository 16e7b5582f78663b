package manual

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
)

const top = "../../.."

// links returns the targets of a page's relative links and images, with paths from the module's top.
func (p Page) links(t *testing.T) (links []*url.URL) {
	t.Helper()
	for _, node := range p.nodes {
		var target []byte
		switch node := node.(type) {
		case *ast.Link:
			target = node.Destination
		case *ast.Image:
			target = node.Destination
		default:
			continue
		}
		link, err := url.Parse(string(target))
		switch {
		case err != nil:
			t.Errorf("%s: %v", p.Path, err)
		case link.IsAbs():
		case link.Path == "":
			links = append(links, &url.URL{Path: p.Path, Fragment: link.Fragment})
		default:
			links = append(links, &url.URL{Path: path.Join(path.Dir(p.Path), link.Path), Fragment: link.Fragment})
		}
	}
	return links
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

// anchors spells each heading's anchor as GitHub does.
func (p Page) anchors() (anchors []string) {
	seen := map[string]int{}
	for _, node := range p.nodes {
		if heading, ok := node.(*ast.Heading); ok {
			title := strings.ToLower(string(heading.Lines().Value(p.source)))
			anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-")
			if seen[anchor]++; seen[anchor] > 1 {
				anchor = fmt.Sprintf("%s-%d", anchor, seen[anchor]-1)
			}
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

func TestLinksResolve(t *testing.T) {
	for _, page := range Pages(t, top) {
		for _, link := range page.links(t) {
			if _, err := os.Stat(filepath.Join(top, link.Path)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.Path, link.Path)
			} else if link.Fragment != "" && !slices.Contains(Read(t, top, link.Path).anchors(), link.Fragment) {
				t.Errorf("%s links to %s, but there is no such heading", page.Path, link)
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	index := Read(t, top, "docs/README.md")
	links := index.links(t)
	for _, page := range Pages(t, top) {
		if path.Base(page.Path) != "README.md" && !slices.ContainsFunc(links, func(link *url.URL) bool { return link.Path == page.Path }) {
			t.Errorf("%s does not link to %s", index.Path, page.Path)
		}
	}
}

func TestNamedPackagesAndFilesExist(t *testing.T) {
	named := regexp.MustCompile("`((?:internal|pkg|e2e|cmd)/[\\w./-]+)`")
	for _, page := range Pages(t, top) {
		for _, match := range named.FindAllSubmatch(page.source, -1) {
			if _, err := os.Stat(filepath.Join(top, string(match[1]))); err != nil {
				t.Errorf("%s names %s, which does not exist", page.Path, match[1])
			}
		}
	}
}
