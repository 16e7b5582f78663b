package tfconfig

import (
	"path"
	"slices"

	"github.com/takeover/takeover/internal/hclfile"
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
			"backend": {Labels: 1, Blocks: schemas{"workspaces": {}}}, "cloud": {Blocks: schemas{"workspaces": {}}}, "required_providers": {},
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
		}
	}
	if len(lines) > 0 {
		file.Problems = []hclfile.Problem{{Line: slices.Min(lines), Reason: "has something at its top level that is not a Terraform block", Fix: "correct or remove it"}}
	}
	return file
}
