package drift

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// plannedBlock is a resource block as the plan records it. The record leaves out dynamic blocks and lifecycle.
type plannedBlock struct {
	provider    string
	expressions map[string]value
	// nulls are the variables of its module that are null, by their references.
	nulls map[string]bool
}

// isNull reports whether an expression is null, or just a null variable, which is how modules leave an argument unset.
func isNull(expression value, nulls map[string]bool) bool {
	if references := expression.Get("references").Texts(); len(references) > 0 {
		return len(references) == 1 && nulls[references[0]]
	}
	return expression.IsNull() || expression.Get("constant_value").JSON() == "null"
}

// sets reports whether the code gives a path a value.
func (b *plannedBlock) sets(path tfstate.Path) bool {
	return b != nil && !isNull(b.expression(path), b.nulls)
}

// blocksOf indexes a plan's resource blocks by their address without instance keys.
func blocksOf(plan *tfplan.Plan) map[string]*plannedBlock {
	all, nulls := map[string]*plannedBlock{}, map[string]bool{}
	for name, variable := range plan.Variables.Fields() {
		nulls["var."+name] = variable.Get("value").IsNull()
	}
	addBlocks(all, "", plan.Configuration, nulls, 0)
	return all
}

func addBlocks(all map[string]*plannedBlock, prefix string, module value, nulls map[string]bool, depth int) {
	for resource := range module.Get("resources").Elements() {
		all[prefix+resource.Get("address").Text()] = &plannedBlock{
			resource.Get("provider_config_key").Text(), fields(resource.Get("expressions")), nulls,
		}
	}
	for name, call := range module.Get("module_calls").Fields() {
		called, given, inner := call.Get("module"), fields(call.Get("expressions")), map[string]bool{}
		for variable, declared := range called.Get("variables").Fields() {
			argument, isGiven := given[variable]
			inner["var."+variable] = isNull(argument, nulls) && (isGiven || declared.Get("default").IsNull())
		}
		if depth < maxDepth {
			addBlocks(all, prefix+"module."+name+".", called, inner, depth+1)
		}
	}
}

func blockAddress(object *tfplan.Object) string {
	return addrs.Join(addrs.WithoutKeys(object.Module), object.Type+"."+object.Name)
}

// expression returns what sets a path, or the map or list that holds it. It is null if nothing does.
func (b *plannedBlock) expression(path tfstate.Path) value {
	if b == nil {
		return value{}
	}
	at := b.expressions[path[0]]
	for rest := path[1:]; at.IsList() && len(rest) >= 2; rest = rest[2:] {
		at = nth(at.List(), 0).Get(rest[1])
	}
	return at
}

// setsWriteOnly reports whether the block may pass a value that no plan shows.
func (b *plannedBlock) setsWriteOnly(planned value) bool {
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
func (b *plannedBlock) sources(deltas []delta) (all []string) {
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
