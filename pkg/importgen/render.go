package importgen

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/pkg/result"
)

// block is a new import block and the row that it is for.
type block struct {
	entry result.Import
	row   result.Resource
}

func render(providers []Provider, settings string, blocks []block) []byte {
	file := hclwrite.NewEmptyFile()
	top := file.Body()
	for _, provider := range providers {
		top.AppendNewline()
		comment(top, "This version of the provider needs a configuration for each region.")
		comment(top, "Keep its other settings the same as those of the default configuration.")
		body := top.AppendNewBlock("provider", []string{"aws"}).Body()
		body.SetAttributeValue("alias", cty.StringVal(provider.Alias))
		body.SetAttributeValue("region", cty.StringVal(provider.Region))
		if settings != "" {
			code := "\n" + strings.Trim(settings, "\n") + "\n" // Format lexes it again.
			body.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte(code)}})
		}
	}
	for _, b := range blocks {
		top.AppendNewline()
		if b.row.Name != "" && b.row.Name != b.row.ID {
			comment(top, "Named "+strconv.Quote(b.row.Name)+" in AWS.")
		}
		if b.row.Uncertain {
			comment(top, "Check first: a state that could not be read may already own this.")
		}
		body := top.AppendNewBlock("import", nil).Body()
		body.SetAttributeTraversal("to", traversal(b.entry.Address))
		body.SetAttributeValue("id", cty.StringVal(b.entry.ID))
		if b.entry.Provider != "" {
			body.SetAttributeTraversal("provider", traversal(b.entry.Provider))
		}
	}
	return bytes.TrimPrefix(hclwrite.Format(file.Bytes()), []byte("\n"))
}

// comment takes one line; text from outside goes through strconv.Quote first.
func comment(body *hclwrite.Body, line string) {
	body.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte("# " + line + "\n")}})
}

func traversal(address string) hcl.Traversal {
	root, name, _ := strings.Cut(address, ".")
	return hcl.Traversal{hcl.TraverseRoot{Name: root}, hcl.TraverseAttr{Name: name}}
}
