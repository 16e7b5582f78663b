package catalog

import (
	"slices"

	"github.com/takeover/takeover/internal/aws/awsclient"
)

// orUnlisted is for a listing that can lack a live resource: ask is called for
// each instance of the type that a state holds and the listing did not show.
func orUnlisted(from *source[resource], typeName string, operation awsclient.Operation,
	ask func(*regionScan, wantedInstance) ([]resource, error)) *source[resource] {
	return &source[resource]{operations: append(slices.Clone(from.operations), operation), parent: from.parent,
		global: from.global, fetch: func(s *regionScan) sourceResult[resource] {
			up := from.read(s)
			got := askUnlisted(s, up, typeName, func(r resource) string { return r.Key }, ask)
			got.items, got.faults = slices.Concat(up.items, got.items), slices.Concat(up.faults, got.faults)
			return got
		}}
}

// ifFound is the resource that a call about it showed to exist. The codes mean that it does not.
func (w wantedInstance) ifFound(err error, codes ...string) ([]resource, error) {
	if err != nil {
		return nil, unless(err, codes...)
	}
	return []resource{{Key: w.key}}, nil
}

// text is an attribute as the SDK takes it.
func (w wantedInstance) text(attribute string) *string {
	return new(w.attributes.Get(attribute).Text())
}

// withoutParents is for children that were described as they were read, so that no more of a reply is kept.
func withoutParents[P any](from *source[child[P, resource]]) *source[resource] {
	return expand(from, func(c child[P, resource]) []resource { return []resource{c.item} })
}
