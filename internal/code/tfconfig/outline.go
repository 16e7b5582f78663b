package tfconfig

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/pkg/result"
)

// Outline is what one directory declares. Its calls' sources may still hold credentials.
type Outline struct {
	result.Module
	// Example and InModulesDir mean that it is below a directory named for examples, or for modules.
	Example, InModulesDir bool
	// Reusable means that it configures neither a backend nor a provider.
	Reusable bool
	// Uses are the directories that it uses without a call: by a test, a linked file or another environment's source.
	Uses []string
}

// Outlines describes each directory of code and each unit, sorted by path.
// It leaves out each default for which secret, given its name and JSON, is true.
func (r *Repository) Outlines(secret func(name, json string) bool) (outlines []Outline) {
	dirs, roots := r.Dirs(), map[string]bool{}
	for _, root := range r.Roots {
		dirs, roots[root.Path] = append(dirs, root.Path), true
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		m := r.module(dir)
		about := m.unit
		if about != nil { // Its inputs, which are in the override, may come from the environment.
			m = newModuleCode(dir, slices.DeleteFunc(slices.Clone(m.files), func(f *hclfile.File) bool {
				return path.Dir(f.Name) != dir || slices.Contains([]string{terragruntFile, "terragrunt_override.tf"}, path.Base(f.Name))
			}))
		}
		o := Outline{Module: r.outline(m, secret), InModulesDir: underModules(r.pathInTree(dir)), Uses: r.usedWithoutCall(m)}
		o.Example = slices.ContainsFunc(strings.Split(strings.ToLower(r.pathInTree(dir)), "/"), func(s string) bool {
			return s == "test" || slices.Contains(exampleDirs, s)
		})
		o.Reusable = len(m.settings("backend", "cloud")) == 0 && !m.configuresProvider()
		if roots[dir] {
			o.Kind = result.ModuleRoot
		}
		if about != nil {
			o.Kind, o.Uses = result.ModuleUnit, append(o.Uses, about.alternatives...)
			if about.code != dir {
				call := result.ModuleCall{Name: "terragrunt", Source: about.source, File: path.Join(dir, terragruntFile)}
				if about.local {
					call.Module = about.code
				}
				o.Calls = append(o.Calls, call)
			}
		}
		outlines = append(outlines, o)
	}
	return outlines
}

func (r *Repository) outline(m *moduleCode, secret func(name, json string) bool) result.Module {
	o := result.Module{
		Path: m.dir, Kind: result.ModuleChild, Incomplete: slices.ContainsFunc(m.files, (*hclfile.File).Broken),
		RequiredVersion: m.requiredVersion(),
		Inputs:          []result.ModuleInput{}, Outputs: []result.ModuleOutput{}, Providers: []result.ModuleProvider{},
		Calls: []result.ModuleCall{}, Callers: []string{},
		Resources: m.names("resource", 2), DataSources: m.names("data", 2),
	}
	for _, name := range m.names("variable", 1) {
		o.Inputs = append(o.Inputs, input(name, m.find("variable", name), o.Incomplete, secret))
	}
	for _, name := range m.names("output", 1) {
		blocks := m.find("output", name)
		o.Outputs = append(o.Outputs, result.ModuleOutput{
			Name: name, Sensitive: mayBeTrue(blocks, "sensitive"), Description: description(blocks),
		})
	}
	for _, p := range m.requirements() {
		o.Providers = append(o.Providers, result.ModuleProvider(p))
	}
	for _, name := range m.names("module", 1) {
		blocks := m.find("module", name)
		if len(blocks) == 0 {
			continue
		}
		call := result.ModuleCall{Name: name, Source: m.source(name), File: blocks[0].File.Name, Line: blocks[0].TypeRange.Start.Line}
		if version := argument(blocks, "version"); version != nil {
			call.Version = cmp.Or(text(newEvaluator(m, nil).eval(version)), "(computed)")
		}
		call.Module, _ = r.localDir(m.dir, call.Source)
		o.Calls = append(o.Calls, call)
	}
	return o
}

// names returns the sorted, dotted labels of one kind of block.
func (m *moduleCode) names(kind string, labels int) []string {
	names := []string{}
	for _, b := range m.blocks[kind] {
		if len(b.Labels) == labels {
			names = append(names, strings.Join(b.Labels, "."))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mayBeTrue reports whether a flag is set to anything but a constant false.
func mayBeTrue(blocks []Block, name string) bool {
	flag := argument(blocks, name)
	return flag != nil && !constant(flag).RawEquals(cty.False) && text(constant(flag)) != "false"
}

func description(blocks []Block) string {
	return strings.TrimSpace(text(constant(argument(blocks, "description"))))
}

// input hides the defaults of a broken module, since what marks them sensitive may have been lost.
func input(name string, blocks []Block, broken bool, secret func(name, json string) bool) result.ModuleInput {
	fallback := argument(blocks, "default")
	in := result.ModuleInput{
		Name: name, Required: fallback == nil, Sensitive: mayBeTrue(blocks, "sensitive"),
		Description: description(blocks), Type: typeName(argument(blocks, "type")),
	}
	if in.Required {
		return in
	}
	value := constant(fallback)
	if !value.IsWhollyKnown() {
		in.Default = "(computed)"
		return in
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	mayBeSecret := broken || in.Sensitive || mayBeTrue(blocks, "ephemeral")
	in.DefaultHidden = !value.IsNull() && (err != nil || mayBeSecret || secret(name, string(encoded)))
	if !in.DefaultHidden {
		in.Default = string(hclwrite.TokensForValue(value).Bytes())
	}
	return in
}

// typeName spells a type on one line, without comments or the defaults of optional attributes, which may be secrets.
func typeName(expr hclsyntax.Expression) string {
	var parts []string
	switch e := expr.(type) {
	case nil:
		return ""
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal.RootName()
	case *hclsyntax.ParenthesesExpr:
		return typeName(e.Expression)
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) > 0 {
			return e.Name + "(" + typeName(e.Args[0]) + ")"
		}
	case *hclsyntax.TupleConsExpr:
		for _, element := range e.Exprs {
			parts = append(parts, typeName(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			parts = append(parts, text(constant(item.KeyExpr))+" = "+typeName(item.ValueExpr))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	// Terraform 0.11 and JSON quote their types.
	if quoted := hclfile.Parse([]byte("type = "+text(constant(expr))+"\n"), ""); !quoted.Broken() && quoted.Body.Attributes["type"] != nil {
		return typeName(quoted.Body.Attributes["type"].Expr)
	}
	return ""
}

// usedWithoutCall returns the directories of a module's linked files, and those that its tests run.
func (r *Repository) usedWithoutCall(m *moduleCode) (dirs []string) {
	for _, file := range m.files {
		dirs = append(dirs, path.Dir(r.canonical(file.Name)))
	}
	for _, dir := range []string{m.dir, path.Join(m.dir, "tests")} {
		l, _ := r.list(dir) // The walk made a gap of one that exists and cannot be listed.
		for _, name := range l.files {
			if !strings.Contains(name, ".tftest.") && !strings.Contains(name, ".tofutest.") {
				continue
			}
			for _, run := range r.readHCL(path.Join(dir, name)).Body.Blocks {
				if run.Body == nil {
					continue
				}
				for _, b := range run.Body.Blocks {
					if b.Type == "module" && b.Body != nil {
						callee, _ := r.localDir(m.dir, text(constant(Block{Block: b}.argument("source"))))
						dirs = append(dirs, callee)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == m.dir })
}
