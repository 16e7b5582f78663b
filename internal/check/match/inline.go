package match

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/code/addrs"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// parts is all of one parent's parts of one type.
type parts struct {
	parent *entry
	of     string
}

// claimInline marks what an instance declares within itself. A refresh copies
// hand-made parts into the state, so the code decides where it can be read.
func (m *matcher) claimInline(res *cloud.StateResource, own *entry) {
	for _, inline := range res.Type.Inline {
		blocks, presence := m.declaration(res, inline)
		reason := "part of " + res.Instance.Address()
		if presence == tfconfig.Declared {
			reason = "declared in " + res.Instance.Address()
		}
		if len(blocks) > 0 && !inline.Shared {
			m.exclusiveParts[parts{own, inline.Of}] = res.Instance.Address() + " lists these in " + inline.Attribute
		}
		for at, confirmed := range inlineParts(inline, res.Instance.Attributes, blocks, presence) {
			for _, e := range m.find(at.Ref, cmp.Or(at.region, own.listedIn)) {
				if e.declared == "" || e.assumed {
					e.declared, e.assumed = reason, !confirmed
				}
			}
		}
	}
}

// inlineParts returns the parts in a state that the code could have made, and whether it confirms each.
func inlineParts(inline cloud.Inline, attributes tfstate.Value, blocks []cty.Value, presence tfconfig.Presence) map[keyInRegion]bool {
	found := map[keyInRegion]bool{}
	for _, element := range elements(attributes.Get(inline.Attribute)) {
		exact, possible := map[string]bool{}, map[string]bool{}
		for _, block := range blocks {
			for _, key := range inline.Keys(attributes, overlay(element, block)) {
				possible[key], exact[key] = true, exact[key] || block.IsWhollyKnown()
			}
		}
		for _, key := range inline.Keys(attributes, element) {
			if at := (keyInRegion{cloud.Ref{Type: inline.Of, Key: key}, inline.Region.Spell(element)}); possible[key] ||
				presence != tfconfig.Declared {
				found[at] = found[at] || exact[key] || presence == tfconfig.Removed
			}
		}
	}
	// A block with unknowns matches anything, but it confirms only as many parts as it visibly makes.
	room := 0
	for _, block := range blocks {
		room += capacity(block)
	}
	for _, confirmed := range found {
		if !confirmed {
			room--
		}
	}
	for at := range found {
		found[at] = found[at] || room >= 0
	}
	return found
}

// capacity counts the parts that a block with unknowns can be seen to make: one for each value in its lists.
func capacity(block cty.Value) int {
	if block.IsWhollyKnown() {
		return 0
	}
	values := 0
	if block.IsKnown() && block.Type().IsObjectType() {
		for _, field := range block.AsValueMap() {
			if kind := field.Type(); field.IsKnown() && !field.IsNull() && (kind.IsTupleType() || kind.IsListType()) {
				values += field.LengthInt()
			}
		}
	}
	return max(values, 1)
}

// declaration reports Removed where the state is to be believed: it has no code, or needs none.
func (m *matcher) declaration(res *cloud.StateResource, inline cloud.Inline) ([]cty.Value, tfconfig.Presence) {
	if inline.Always {
		return nil, tfconfig.Removed
	}
	if res.State.Root == "" || m.Code == nil {
		return nil, tfconfig.Unreadable
	}
	address := tfconfig.Address{Calls: addrs.Calls(res.Instance.Module), Type: res.Instance.Type, Name: res.Instance.Name}
	return m.Code.Elements(res.State.Root, address, inline.Attribute)
}

func elements(attribute tfstate.Value) []tfstate.Value {
	if attribute.IsList() {
		return slices.Collect(attribute.Elements())
	}
	if attribute.IsObject() || attribute.Text() != "" {
		return []tfstate.Value{attribute}
	}
	return nil
}

// overlay is the block as the code has it, with the state's values for what is unknown.
func overlay(element tfstate.Value, block cty.Value) tfstate.Value {
	if block.IsWhollyKnown() {
		if text, err := ctyjson.Marshal(block, block.Type()); err == nil {
			return tfstate.ValueOf(string(text))
		}
		return element
	}
	if !block.IsKnown() || (!block.Type().IsObjectType() && !block.Type().IsMapType()) {
		return element
	}
	fields := map[string]json.RawMessage{}
	for name, field := range block.AsValueMap() {
		if text := overlay(element.Get(name), field).JSON(); text != "" {
			fields[name] = json.RawMessage(text)
		}
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return element
	}
	return tfstate.ValueOf(string(text))
}
