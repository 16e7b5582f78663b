package match

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/takeover/takeover/internal/cloud"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/internal/tfstate"
)

// parts is all of one parent's parts of one type.
type parts struct {
	parent *entry
	of     string
}

// claimInline marks what an instance declares within itself. A refresh copies
// hand-made parts into the state, so the code has the last word where it can be read.
func (m *matcher) claimInline(h *cloud.Holding, own *entry) {
	attributes := h.Instance.Attributes
	for _, inline := range h.Type.Inline {
		blocks, presence := m.declaration(h, inline)
		reason := "declared in " + h.Instance.Address()
		if presence != tfconfig.Declared || inline.Always {
			reason = "part of " + h.Instance.Address()
		} else if len(blocks) > 0 && !inline.Shared {
			m.governed[parts{own, inline.Of}] = h.Instance.Address() + " lists these in " + inline.Attribute
		}
		for _, element := range elements(attributes.Get(inline.Attribute)) {
			keys := inline.Keys(attributes, element)
			if presence == tfconfig.Declared {
				keys = declaredKeys(keys, blocks, func(block cty.Value) []string { return inline.Keys(attributes, overlay(element, block)) })
			}
			for _, key := range keys {
				for _, e := range m.find(cloud.Ref{Type: inline.Of, Key: key}, cmp.Or(inline.Region.Spell(element), own.listedIn)) {
					if e.declared == "" || e.assumed {
						e.declared, e.assumed = reason, presence == tfconfig.Unreadable
					}
				}
			}
		}
	}
}

// declaration reports Removed where the state is to be believed: it has no code, or needs none.
func (m *matcher) declaration(h *cloud.Holding, inline cloud.Inline) ([]cty.Value, tfconfig.Presence) {
	if inline.Always {
		return nil, tfconfig.Removed
	}
	if h.State.Root == "" || m.Code == nil {
		return nil, tfconfig.Unreadable
	}
	address := tfconfig.Address{Calls: h.Instance.ModuleCalls(), Type: h.Instance.Type, Name: h.Instance.Name}
	return m.Code.Elements(h.State.Root, address, inline.Attribute)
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

// declaredKeys keeps the keys that some block of the code could have produced.
func declaredKeys(keys []string, blocks []cty.Value, keysOf func(cty.Value) []string) []string {
	possible := map[string]bool{}
	for _, block := range blocks {
		for _, key := range keysOf(block) {
			possible[key] = true
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return !possible[key] })
}

// overlay is the block as the code has it, with the state's element standing in for what is unknown.
func overlay(element tfstate.Value, block cty.Value) tfstate.Value {
	if block.IsWhollyKnown() {
		if text, err := ctyjson.Marshal(block, block.Type()); err == nil {
			return tfstate.ValueOf(string(text))
		}
		return element
	}
	if !block.IsKnown() || !block.Type().IsObjectType() && !block.Type().IsMapType() {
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
