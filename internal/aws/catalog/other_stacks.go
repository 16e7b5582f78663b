package catalog

import (
	"context"
	"slices"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/parallel"
)

// otherStacks lists the members of the stacks in the regions that the scan left out,
// since a stack in any region can own a global resource. It makes no call unless one needs an owner.
func (s *scan) otherStacks(ctx context.Context, listings *cloud.Listings, selection cloud.Selection) []cloud.Listing {
	if !slices.ContainsFunc(listings.All, func(l cloud.Listing) bool { return selection.Has(l.Type) && s.needsOwner(l) }) {
		return nil
	}
	regions, fault := askRegions(ctx, s.session, listings.Regions[0])
	if fault != nil {
		return []cloud.Listing{{Type: cloud.StackMembers, Faults: []cloud.ListingFault{{Fault: fault}}}}
	}
	regions = slices.DeleteFunc(regions, func(region string) bool { return slices.Contains(listings.Regions, region) })
	slices.Sort(regions)
	return parallel.Map(regions, len(regions), func(region string) cloud.Listing {
		return stackMembers.list(&regionScan{Context: ctx, scan: s, region: region})
	})
}

// needsOwner reports whether a listing has a global resource that a stack could own, and that nothing else accounts for.
func (s *scan) needsOwner(listing cloud.Listing) bool {
	if listing.Region != "" || Types()[listing.Type].Stack == "" {
		return false
	}
	held := map[string]bool{}
	for _, instance := range s.wanted.byType[listing.Type] {
		held[instance.key] = true
	}
	return slices.ContainsFunc(listing.Resources, func(r resource) bool {
		return r.Region == "" && !r.Gone && !r.Implicit && r.Default == "" && r.Owner == "" && !held[r.Key]
	})
}
