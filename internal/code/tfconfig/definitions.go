package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Definition is the expression that gives a local, a variable or an output its value, after overrides.
type Definition struct {
	Expr hclsyntax.Expression
	// Block is the locals, module or output block that holds it.
	Block Block
	// In is the module whose names the expression uses.
	In *Module
}

// Local returns the definition of a local value.
func (m *Module) Local(name string) (Definition, bool) {
	if b, ok := m.code.locals[name]; ok {
		return m.definition([]Block{b}, name)
	}
	return Definition{}, false
}

// Argument follows a variable up to the argument of the module's call. There is none at the top, or if the default applies.
func (m *Module) Argument(variable string) (Definition, bool) {
	if m.Caller == nil {
		return Definition{}, false
	}
	return m.Caller.definition(m.Caller.Blocks("module", m.Name), variable)
}

// Output returns the definition of one of the module's own outputs.
func (m *Module) Output(name string) (Definition, bool) {
	return m.definition(m.Blocks("output", name), "value")
}

// Definitions takes one step from a reference, given by its names: to a local, up to an argument, or down to an output.
// A reference to a whole call leads to all its outputs, sorted by name. Any other leads nowhere.
func (m *Module) Definitions(reference []string) (found []Definition) {
	if len(reference) < 2 {
		return nil
	}
	add := func(d Definition, ok bool) {
		if ok {
			found = append(found, d)
		}
	}
	switch name := reference[1]; reference[0] {
	case "local":
		add(m.Local(name))
	case "var":
		add(m.Argument(name))
	case "module":
		callee, err := m.Callee(name)
		if err != nil {
			return nil
		}
		if len(reference) > 2 {
			add(callee.Output(reference[2]))
			break
		}
		for _, output := range callee.code.names("output", 1) {
			add(callee.Output(output))
		}
	}
	return found
}

func (m *Module) definition(blocks []Block, argument string) (Definition, bool) {
	for _, b := range slices.Backward(blocks) {
		if attribute := b.Body.Attributes[argument]; attribute != nil {
			return Definition{Expr: attribute.Expr, Block: b, In: m}, true
		}
	}
	return Definition{}, false
}
