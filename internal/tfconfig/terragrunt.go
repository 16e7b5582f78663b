package tfconfig

import (
	"fmt"
	"path"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/hclfile"
)

const terragruntFile = "terragrunt.hcl"

func (t tree) terragruntFiles() (names []string) {
	for _, dir := range t.dirs() {
		if t[dir].has(terragruntFile) {
			names = append(names, path.Join(dir, terragruntFile))
		}
	}
	return names
}

// terragruntSources returns each literal in a unit's source, which is often a
// choice between a local path and a release.
func terragruntSources(file *hclfile.File) (sources []string) {
	source := argument(newModule("", []*hclfile.File{file}).find("terraform"), "source")
	if source == nil || file.Broken() {
		return nil
	}
	_ = hclsyntax.VisitAll(source, func(node hclsyntax.Node) hcl.Diagnostics {
		if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
			sources = append(sources, text(literal.Val))
		}
		return nil
	})
	return sources
}

// noteTerragrunt keeps a Terragrunt repository from passing as one without states.
func (r *Repository) noteTerragrunt(t tree) {
	if names := t.terragruntFiles(); len(names) > 0 {
		r.Files += len(names)
		r.blindSpot("Terragrunt",
			fmt.Sprintf("takeover does not evaluate %s (%d found, starting with %s), so the states configured there are not located", terragruntFile, len(names), names[0]),
			"give each unit's state with --state")
	}
}
