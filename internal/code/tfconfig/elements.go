package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/code/hclfile"
)

// Elements returns what a resource block declares under a name: an object for
// each nested or generated block, each element of a list argument, or the value
// of any other argument. Whatever depends on a variable, resource or unknown
// function is unknown, field by field. A null or absent argument gives nothing.
// It is safe for concurrent use.
func (r *Repository) Elements(root string, address Address, name string) ([]cty.Value, Presence) {
	if origin, outside := r.origins[root]; outside {
		return origin.whole.Elements(origin.path, address, name)
	}
	m, blocks, presence := r.locate(root, address)
	if presence != Declared {
		return nil, presence
	}
	s := newEvaluator(m, nil)
	// An override replaces an argument, or all the nested blocks of one type.
	for _, b := range slices.Backward(blocks) {
		if attribute := b.Body.Attributes[name]; attribute != nil {
			return spread(s.eval(attribute.Expr)), Declared
		}
		if nested := s.nested(b.Body, name); nested != nil {
			return nested, Declared
		}
	}
	return nil, Declared
}

// locate follows module calls to a resource, and returns its block and overrides.
func (r *Repository) locate(root string, address Address) (*moduleCode, []Block, Presence) {
	var rest []string
	for _, call := range address.Calls {
		rest = append(rest, "module", call)
	}
	rest = append(rest, address.Type, address.Name)
	m, missing := r.ModuleTree(root, ModuleOptions{Installed: true}), Removed
	for {
		if m.code.moves(rest[2*m.Depth:]) {
			missing = Unreadable
		}
		blocks := m.Blocks("resource", address.Type, address.Name)
		if m.Depth < len(address.Calls) {
			blocks = m.Blocks("module", address.Calls[m.Depth])
		}
		switch {
		case len(blocks) == 0 && m.Complete():
			return nil, nil, missing
		case !m.code.isReadWhole(blocks):
			return nil, nil, Unreadable
		case m.Depth == len(address.Calls):
			return m.code, blocks, Declared
		}
		var err error
		if m, err = m.Callee(address.Calls[m.Depth]); err != nil {
			return nil, nil, Unreadable
		}
	}
}

// isReadWhole reports whether a block was read whole, along with anything that could override it.
func (m *moduleCode) isReadWhole(blocks []Block) bool {
	return len(blocks) > 0 &&
		!slices.ContainsFunc(blocks, func(b Block) bool { return b.File.Broken() }) &&
		!slices.ContainsFunc(m.files, func(f *hclfile.File) bool { return f.Broken() && IsOverride(f) })
}

// moves reports whether a moved block covers an address, which then lives on under another.
func (m *moduleCode) moves(address []string) bool {
	return slices.ContainsFunc(m.blocks["moved"], func(b Block) bool {
		from := addrs.NamesIn(b.argument("from"))
		return len(from) > 0 && len(from) <= len(address) && slices.Equal(from, address[:len(from)])
	})
}

func spread(value cty.Value) []cty.Value {
	kind := value.Type()
	switch {
	case !value.IsKnown():
		return []cty.Value{cty.DynamicVal}
	case value.IsNull():
		return nil
	case kind.IsTupleType() || kind.IsListType() || kind.IsSetType():
		return value.AsValueSlice()
	}
	return []cty.Value{value}
}

// blockName returns the type of block that b is or, if it is dynamic, generates.
func blockName(b *hclsyntax.Block) string {
	if b.Type == "dynamic" && len(b.Labels) == 1 {
		return b.Labels[0]
	}
	return b.Type
}

// nested returns an object for each block of one type in a body.
func (s *evaluator) nested(body *hclsyntax.Body, name string) (objects []cty.Value) {
	for _, b := range body.Blocks {
		if blockName(b) != name {
			continue
		}
		if b.Type == "dynamic" {
			objects = append(objects, s.expand(b)...)
		} else {
			objects = append(objects, s.object(b.Body))
		}
	}
	return objects
}

const maxExpansion = 1000

// expand returns the blocks that a dynamic block generates, or a single one with unknown values if its for_each is unknown.
func (s *evaluator) expand(b *hclsyntax.Block) (objects []cty.Value) {
	each := cty.DynamicVal
	if attribute := b.Body.Attributes["for_each"]; attribute != nil {
		each = s.eval(attribute.Expr)
	}
	iterator := b.Labels[0]
	if attribute := b.Body.Attributes["iterator"]; attribute != nil {
		iterator = hcl.ExprAsKeyword(attribute.Expr)
	}
	content := func(item cty.Value) cty.Value {
		outer := s.iterators
		defer func() { s.iterators = outer }()
		s.iterators = map[string]cty.Value{}
		maps.Copy(s.iterators, outer)
		s.iterators[iterator] = item
		return append(s.nested(b.Body, "content"), cty.DynamicVal)[0]
	}
	if !each.IsKnown() || each.IsNull() || !each.CanIterateElements() || !each.Length().IsKnown() || each.LengthInt() > maxExpansion {
		return []cty.Value{content(cty.DynamicVal)}
	}
	for key, value := range each.Elements() {
		objects = append(objects, content(cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})))
	}
	return objects
}

// object evaluates a body. Its nested blocks become tuples, of unknown length if any is dynamic.
func (s *evaluator) object(body *hclsyntax.Body) cty.Value {
	if body == nil {
		return cty.DynamicVal
	}
	fields := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		fields[name] = s.eval(attribute.Expr)
	}
	for _, b := range body.Blocks {
		name := blockName(b)
		if _, done := fields[name]; b.Type == "dynamic" {
			fields[name] = cty.DynamicVal
		} else if !done {
			fields[name] = cty.TupleVal(s.nested(body, name))
		}
	}
	return cty.ObjectVal(fields)
}
