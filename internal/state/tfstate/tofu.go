package tfstate

import (
	"slices"
	"strings"
)

// UsesTofu reports whether a provider of the state comes from OpenTofu's registry.
func (s *State) UsesTofu() bool {
	return slices.ContainsFunc(s.Instances, func(i Instance) bool { return strings.Contains(i.Provider, "registry.opentofu.org/") })
}
