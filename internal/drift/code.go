package drift

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/tfplan"
	"github.com/takeover/takeover/internal/tfstate"
)

// block is a resource block as the plan records it. The record leaves out dynamic blocks and lifecycle.
type block struct {
	provider    string
	expressions map[string]value
}

// addBlocks indexes a module's resources by their address without instance keys.
func addBlocks(all map[string]*block, prefix string, module value, depth int) {
	for resource := range module.Get("resources").Elements() {
		all[prefix+resource.Get("address").Text()] = &block{resource.Get("provider_config_key").Text(), fields(resource.Get("expressions"))}
	}
	for name, call := range module.Get("module_calls").Fields() {
		if depth < maxDepth {
			addBlocks(all, prefix+"module."+name+".", call.Get("module"), depth+1)
		}
	}
}

func blockAddress(object *tfplan.Object) string {
	address := object.Type + "." + object.Name
	if object.Module == "" {
		return address
	}
	instance := tfstate.Instance{Module: object.Module}
	return "module." + strings.Join(instance.ModuleCalls(), ".module.") + "." + address
}

// expression returns what sets a path, or the map or list that holds it. It is null if nothing does.
func (b *block) expression(path tfstate.Path) value {
	if b == nil {
		return value{}
	}
	at := b.expressions[path[0]]
	for rest := path[1:]; at.IsList() && len(rest) >= 2; rest = rest[2:] {
		at = nth(elements(at), 0).Get(rest[1])
	}
	return at
}

// setsWriteOnly reports whether the block may pass a value that no plan shows.
func (b *block) setsWriteOnly(planned value) bool {
	if b == nil {
		return strings.Contains(planned.JSON(), `_wo"`)
	}
	for name, expression := range b.expressions {
		if strings.HasSuffix(name, "_wo") || strings.Contains(expression.JSON(), `_wo"`) {
			return true
		}
	}
	return false
}

var referent = regexp.MustCompile(`^(?:data\.)?[\w-]+\.[\w-]+`)

// sources returns the resources, modules and variables that the unknown values come from.
func (b *block) sources(deltas []delta) (all []string) {
	for _, d := range deltas {
		for _, reference := range b.expression(d.Path).Get("references").Texts() {
			if name := referent.FindString(reference); name != "" && !strings.HasPrefix(name, "each.") && name != "count.index" {
				all = append(all, name)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
