package tfconfig

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/parallel"
)

// module is the code in one directory. Only its refusals change once it is built.
type module struct {
	dir string
	// files and each list of blocks are in Terraform's order: by name, overrides last.
	files  []*hclfile.File
	blocks map[string][]block
	// labelled holds the same blocks by their kind and labels.
	labelled map[string][]block
	// locals are nil where a syntax error may have changed them.
	locals  map[string]hclsyntax.Expression
	refused refusals
	// unit is set if the module stands for a Terragrunt unit.
	unit *unit
}

// block is a block and the file that holds it.
type block struct {
	*hclsyntax.Block
	file *hclfile.File
}

// argument returns one of the block's own arguments, or nil.
func (b block) argument(name string) hclsyntax.Expression { return argument([]block{b}, name) }

func isConfigFile(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return !strings.HasPrefix(name, ".") && (extension == ".tf" || extension == ".tofu")
}

// IsOverride reports whether a file's blocks are merged into those of the others.
func IsOverride(file *hclfile.File) bool {
	name := strings.TrimSuffix(path.Base(file.Name), ".json")
	name = strings.TrimSuffix(name, path.Ext(name))
	return name == "override" || strings.HasSuffix(name, "_override")
}

// hiddenByTofu reports whether OpenTofu would read x.tofu in the place of x.tf, or x.tofu.json in that of x.tf.json.
func hiddenByTofu(name string, l listing) bool {
	base := strings.TrimSuffix(name, ".json")
	stem, isTF := strings.CutSuffix(base, ".tf")
	_, found := slices.BinarySearch(l.files, stem+".tofu"+name[len(base):])
	return isTF && found
}

func configFiles(dir string, l listing) (names []string) {
	for _, name := range l.files {
		if isConfigFile(name) && !hiddenByTofu(name, l) {
			names = append(names, path.Join(dir, name))
		}
	}
	return names
}

func (r *Repository) readHCL(name string) *hclfile.File { return hclfile.Read(r.abs(name), name) }

// readModules parses all the code of a tree, and returns it sorted by directory.
func (r *Repository) readModules(ctx context.Context, t tree) []*module {
	var names []string
	for dir, l := range t {
		names = append(names, configFiles(dir, l)...)
	}
	slices.Sort(names)
	byDir := map[string][]*hclfile.File{}
	for _, file := range parallel.Map(names, runtime.GOMAXPROCS(0), func(name string) *hclfile.File {
		if ctx.Err() != nil {
			return nil
		}
		return r.readConfig(name)
	}) {
		if file != nil {
			byDir[path.Dir(file.Name)] = append(byDir[path.Dir(file.Name)], file)
		}
	}
	var modules []*module
	for _, dir := range t.dirs() {
		if files := byDir[dir]; files != nil {
			m := newModule(dir, files)
			r.modules.Store(dir, func() *module { return m })
			modules = append(modules, m)
		}
	}
	return modules
}

// module returns the code in a directory, which may be one that the walk left out.
func (r *Repository) module(dir string) *module {
	read, _ := r.modules.LoadOrStore(dir, sync.OnceValue(func() *module { return r.readModule(dir) }))
	return read.(func() *module)()
}

// readModule returns a module without files for a directory that cannot be listed.
func (r *Repository) readModule(dir string) *module {
	l, err := r.list(dir)
	if err != nil {
		return newModule(dir, nil)
	}
	return newModule(dir, parallel.Map(configFiles(dir, l), runtime.GOMAXPROCS(0), r.readConfig))
}

func newModule(dir string, files []*hclfile.File) *module {
	m := &module{dir: dir, blocks: map[string][]block{}, labelled: map[string][]block{}, locals: map[string]hclsyntax.Expression{}}
	for _, overrides := range []bool{false, true} {
		for _, file := range files {
			if IsOverride(file) != overrides {
				continue
			}
			m.files = append(m.files, file)
			for _, b := range file.Body.Blocks {
				if b.Body != nil {
					m.add(block{b, file})
				}
			}
		}
	}
	return m
}

func (m *module) add(b block) {
	key := labelKey(b.Type, b.Labels)
	m.blocks[b.Type], m.labelled[key] = append(m.blocks[b.Type], b), append(m.labelled[key], b)
	if b.Type != "locals" {
		return
	}
	for name, attribute := range b.Body.Attributes {
		m.locals[name] = attribute.Expr
		if b.file.BrokenWithin(attribute.SrcRange) {
			m.locals[name] = nil
		}
	}
}

func labelKey(kind string, labels []string) string {
	return strings.Join(append([]string{kind}, labels...), "\x00")
}

// whole reports whether all of the module was read, so that what is not in it does not exist.
func (m *module) whole() bool {
	return len(m.files) > 0 && !slices.ContainsFunc(m.files, (*hclfile.File).Broken)
}

// find returns a block, followed by its overrides.
func (m *module) find(kind string, labels ...string) []block {
	return slices.Clip(m.labelled[labelKey(kind, labels)])
}

// settings returns the blocks of the given kinds inside the module's terraform blocks.
func (m *module) settings(kinds ...string) (found []block) {
	for _, outer := range m.blocks["terraform"] {
		for _, b := range outer.Body.Blocks {
			if slices.Contains(kinds, b.Type) && b.Body != nil {
				found = append(found, block{b, outer.file})
			}
		}
	}
	return found
}

// argument returns an argument of a block after its overrides, or nil.
func argument(blocks []block, name string) hclsyntax.Expression {
	for _, b := range slices.Backward(blocks) {
		if attribute := b.Body.Attributes[name]; attribute != nil {
			return attribute.Expr
		}
	}
	return nil
}

// calls returns the names of the module's module blocks.
func (m *module) calls() (names []string) {
	for _, b := range m.blocks["module"] {
		if len(b.Labels) == 1 {
			names = append(names, b.Labels[0])
		}
	}
	return names
}

// source returns the source of a call, or "" if the code does not settle it.
func (m *module) source(call string) string {
	return text(newScope(m, nil).eval(argument(m.find("module", call), "source")))
}

// localDir resolves a module source that is a path.
func (r *Repository) localDir(from, source string) (string, bool) {
	source = strings.ReplaceAll(source, `\`, "/")
	if first, _, _ := strings.Cut(source, "/"); first != "." && first != ".." {
		return "", false
	}
	return r.canonical(path.Join(from, source)), true
}

// callees returns the directories of the local modules that m calls.
func (r *Repository) callees(m *module) (dirs []string) {
	for _, call := range m.calls() {
		if dir, ok := r.localDir(m.codeDir(), m.source(call)); ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
