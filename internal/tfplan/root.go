package tfplan

import (
	"cmp"
	"slices"

	"github.com/takeover/takeover/internal/tfconfig"
)

// RootAmong returns the one root that declares all of the plan's own resources and module calls, or nil.
func (p *Plan) RootAmong(repo *tfconfig.Repository, roots []*tfconfig.Root) *tfconfig.Root {
	var planned []string
	for resource := range p.Configuration.Get("resources").Elements() {
		if resource.Get("mode").Text() == "managed" {
			planned = append(planned, resource.Get("address").Text())
		}
	}
	for call := range p.Configuration.Get("module_calls").Fields() {
		planned = append(planned, call)
	}
	fitting := slices.DeleteFunc(slices.Clone(roots), func(root *tfconfig.Root) bool {
		contents, err := repo.Contents(cmp.Or(root.Module, root.Path))
		declared := slices.Concat(contents.Addresses, contents.Modules)
		return err != nil || len(planned) == 0 || slices.ContainsFunc(planned, func(name string) bool { return !slices.Contains(declared, name) })
	})
	if len(fitting) != 1 {
		return nil
	}
	return fitting[0]
}
