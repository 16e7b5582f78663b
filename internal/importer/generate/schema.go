package generate

import (
	"iter"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// member is an argument or a kind of nested block. Just one of attribute and block is set.
type member struct {
	name, path string
	attribute  *tfjson.SchemaAttribute
	block      *tfjson.SchemaBlockType
	// computed is set on a block that the schema calls a computed attribute.
	computed bool
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// members returns what a block may set, by name.
func members(schema *tfjson.SchemaBlock, path string) (all []member) {
	for _, name := range slices.Sorted(maps.Keys(schema.Attributes)) {
		if a := schema.Attributes[name]; a.Required || a.Optional {
			all = append(all, attributeMember(a, name, join(path, name)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schema.NestedBlocks)) {
		all = append(all, member{name: name, path: join(path, name), block: schema.NestedBlocks[name]})
	}
	return all
}

// attributeMember makes blocks of a collection of objects, which Terraform accepts, and which need not set every field.
func attributeMember(a *tfjson.SchemaAttribute, name, path string) member {
	t := a.AttributeType
	if t == cty.NilType || (!t.IsListType() && !t.IsSetType()) || !t.ElementType().IsObjectType() || a.Sensitive {
		return member{name: name, path: path, attribute: a}
	}
	block := &tfjson.SchemaBlockType{
		NestingMode: tfjson.SchemaNestingModeList,
		Block:       &tfjson.SchemaBlock{Deprecated: a.Deprecated, Attributes: map[string]*tfjson.SchemaAttribute{}},
	}
	if t.IsSetType() {
		block.NestingMode = tfjson.SchemaNestingModeSet
	}
	for field, fieldType := range t.ElementType().AttributeTypes() {
		block.Block.Attributes[field] = &tfjson.SchemaAttribute{AttributeType: fieldType, Optional: true, Computed: true}
	}
	return member{name: name, path: path, block: block, computed: a.Computed}
}

// lookup finds the member at a path.
func lookup(schema *tfjson.SchemaBlock, path string) (found member, ok bool) {
	for name := range strings.SplitSeq(path, ".") {
		if schema == nil {
			return member{}, false
		}
		all := members(schema, found.path)
		at := slices.IndexFunc(all, func(m member) bool { return m.name == name })
		if at < 0 {
			return member{}, false
		}
		found, schema = all[at], nil
		if found.block != nil {
			schema = found.block.Block
		}
	}
	return found, true
}

// bodies yields the blocks that a value holds.
func bodies(value tfstate.Value) iter.Seq[tfstate.Value] {
	if value.IsObject() {
		return slices.Values([]tfstate.Value{value})
	}
	return value.Elements()
}

// visit calls each for every member of a value, at any depth, and once for each nested block.
func visit(schema *tfjson.SchemaBlock, path string, object tfstate.Value, each func(member, tfstate.Value)) {
	for _, m := range members(schema, path) {
		if m.block == nil {
			each(m, object.Get(m.name))
			continue
		}
		for body := range bodies(object.Get(m.name)) {
			each(m, body)
			visit(m.block.Block, m.path, body, each)
		}
	}
}

func (m member) setting(value tfstate.Value) setting {
	if m.block != nil {
		return setting{m.path, present}
	}
	return setting{m.path, value.JSON()}
}

func (m member) required() bool {
	return (m.attribute != nil && m.attribute.Required) || (m.block != nil && m.block.MinItems > 0)
}

func (m member) deprecated() bool {
	return (m.attribute != nil && m.attribute.Deprecated) || (m.block != nil && m.block.Block.Deprecated)
}

// usesPluginFramework tells the plugin framework's types, which keep null and zero apart, from the
// older SDK's, each of which has an optional id.
func usesPluginFramework(schema *tfjson.SchemaBlock) bool {
	id := schema.Attributes["id"]
	return id == nil || !id.Optional
}
