package tfconfig

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/phrase"
)

type schemas = map[string]hclfile.Schema

var (
	resourceSchema = hclfile.Schema{Labels: 2, References: []string{"provider"}, Blocks: schemas{
		"lifecycle": {}, "dynamic": {Labels: 1, References: []string{"iterator"}, Blocks: schemas{"content": {}}},
	}}
	addressSchema = hclfile.Schema{References: []string{"from", "to", "provider"}}
	// language holds every top-level block of Terraform and OpenTofu, and the inner ones that takeover reads as blocks.
	language = hclfile.Schema{Blocks: schemas{
		"terraform": {Blocks: schemas{
			"backend": {Labels: 1, Blocks: schemas{"workspaces": {}}}, "cloud": {Blocks: schemas{"workspaces": {}}},
			"required_providers": {},
		}},
		"resource": resourceSchema, "data": resourceSchema, "ephemeral": resourceSchema, "action": {Labels: 2},
		"import": addressSchema, "moved": addressSchema, "removed": addressSchema,
		"variable": {Labels: 1, Verbatim: []string{"default"}},
		"provider": {Labels: 1}, "module": {Labels: 1}, "output": {Labels: 1}, "check": {Labels: 1},
		"locals": {}, "atlas": {}, "language": {},
	}}
)

// readConfig reads code in either syntax. What Terraform would not know is a
// problem, since a mistyped word could otherwise hide a backend or a resource.
func (r *Repository) readConfig(name string) *hclfile.File {
	var file *hclfile.File
	if path.Ext(name) == ".json" {
		file = hclfile.ReadJSON(r.abs(name), name, language)
	} else {
		file = r.readHCL(name)
	}
	if file.Broken() {
		return file
	}
	var lines []int
	for _, attribute := range file.Body.Attributes {
		lines = append(lines, attribute.SrcRange.Start.Line)
	}
	for _, b := range file.Body.Blocks {
		if _, known := language.Blocks[b.Type]; !known {
			lines = append(lines, b.TypeRange.Start.Line)
		} else if b.Type == "terraform" {
			lines = append(lines, unknownSettings(b.Body)...)
		}
	}
	if len(lines) > 0 {
		file.Problems = []hclfile.Problem{{Line: slices.Min(lines), Reason: phrase.New("hcl.unknown-block",
			"has a block or argument that Terraform does not know"), Fix: "correct or remove it"}}
	}
	return file
}

var terraformSettings = strings.Fields("backend cloud encryption experiments language provider_meta required_providers required_version state_store")

// unknownSettings returns the lines of a terraform block that set something it does not have.
func unknownSettings(body *hclsyntax.Body) (lines []int) {
	for name, attribute := range body.Attributes {
		if !slices.Contains(terraformSettings, name) || name == "backend" || name == "cloud" {
			lines = append(lines, attribute.SrcRange.Start.Line)
		}
	}
	for _, b := range body.Blocks {
		if !slices.Contains(terraformSettings, b.Type) {
			lines = append(lines, b.TypeRange.Start.Line)
		}
	}
	return lines
}
