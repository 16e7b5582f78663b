package planning

import (
	"slices"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/plan/tfplan"
)

// Roots finds the root that a plan is of. It holds, by address or module call, the roots that declare it.
type Roots map[string]map[*tfconfig.Root]bool

// IndexRoots reads each root once, however many plans are looked up.
func IndexRoots(repo *tfconfig.Repository, roots []*tfconfig.Root) Roots {
	index := Roots{}
	for _, root := range roots {
		contents, err := repo.Contents(root.CodeDir())
		if err != nil {
			continue
		}
		for _, name := range slices.Concat(contents.Addresses, contents.Modules) {
			if index[name] == nil {
				index[name] = map[*tfconfig.Root]bool{}
			}
			index[name][root] = true
		}
	}
	return index
}

// Of returns the one root that declares all of a plan's own resources and module calls, or nil.
func (index Roots) Of(p *tfplan.Plan) (found *tfconfig.Root) {
	var planned []string
	for resource := range p.Configuration.Get("resources").Elements() {
		if resource.Get("mode").Text() == "managed" {
			planned = append(planned, resource.Get("address").Text())
		}
	}
	for call := range p.Configuration.Get("module_calls").Fields() {
		planned = append(planned, call)
	}
	if len(planned) == 0 {
		return nil
	}
	rarest := slices.MinFunc(planned, func(a, b string) int { return len(index[a]) - len(index[b]) })
	for root := range index[rarest] {
		if slices.ContainsFunc(planned, func(name string) bool { return !index[name][root] }) {
			continue
		}
		if found != nil {
			return nil
		}
		found = root
	}
	return found
}
