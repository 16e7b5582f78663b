package importgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/pkg/result"
)

// regionSuffixMajor is the first version of the provider that takes ID@REGION.
const regionSuffixMajor = 6

// router sends each import to its region.
type router struct {
	// providers are sorted by alias, so that the default comes first.
	providers []Provider
	// added are the configurations that the root lacks.
	added       []Provider
	takesSuffix bool
}

func newRouter(options Options) *router {
	providers := slices.DeleteFunc(slices.Clone(options.Providers), func(p Provider) bool {
		return p.Alias != "" && !hclsyntax.ValidIdentifier(p.Alias)
	})
	slices.SortFunc(providers, func(a, b Provider) int { return cmp.Compare(a.Alias, b.Alias) })
	return &router{providers: providers, takesSuffix: options.MaxProviderMajor == 0 || options.MaxProviderMajor >= regionSuffixMajor}
}

// needsAlias reports whether a row's region can only be reached by a provider that the root lacks.
func (r *router) needsAlias(row result.Resource) bool {
	return row.Region != "" && !r.takesSuffix && !slices.ContainsFunc(r.providers, func(p Provider) bool { return p.serves(row) })
}

func (p Provider) serves(row result.Resource) bool { return p.Region == row.Region && !p.Avoid }

// route returns the id and provider arguments of a row's block; the provider is empty for the default.
func (r *router) route(row result.Resource) (id, provider string) {
	if row.Region == "" {
		return row.ID, ""
	}
	for _, p := range slices.Concat(r.providers, r.added) {
		if p.serves(row) {
			return row.ID, p.reference()
		}
	}
	if r.takesSuffix {
		return row.ID + "@" + row.Region, ""
	}
	p := Provider{Alias: slug(row.Region), Region: row.Region}
	for n := 2; slices.ContainsFunc(r.providers, func(other Provider) bool { return other.Alias == p.Alias }); n++ {
		p.Alias = fmt.Sprintf("%s_%d", slug(row.Region), n)
	}
	r.added = append(r.added, p)
	return row.ID, p.reference()
}

func (p Provider) reference() string {
	if p.Alias == "" {
		return ""
	}
	return "aws." + p.Alias
}

// existingIndex finds the block that already imports a resource.
type existingIndex map[identity][]placed

// placed is an existing block and its region, which is empty if it is not known.
type placed struct {
	entry  result.Import
	region string
}

func indexExisting(options Options) existingIndex {
	regions := map[string]string{}
	for _, p := range options.Providers {
		regions[p.reference()] = p.Region
	}
	index := existingIndex{}
	for _, entry := range options.Existing {
		id, region := entry.ID, regions[entry.Provider]
		if strings.HasPrefix(entry.Address, "module.") && entry.Provider == "" {
			region = "" // The module call chooses the provider.
		}
		if at := strings.LastIndexByte(id, '@'); at > 0 && regionPattern.MatchString(id[at+1:]) {
			whole := identity{Type: entry.Type, ID: id} // The ID itself may end like that.
			index[whole] = append(index[whole], placed{entry, region})
			id, region = id[:at], id[at+1:]
		}
		key := identity{Type: entry.Type, ID: id}
		index[key] = append(index[key], placed{entry, region})
	}
	return index
}

// find lets a block of unknown region match any: importing one resource twice is the worse mistake.
func (index existingIndex) find(row result.Resource) (result.Import, bool) {
	candidates := index[identity{Type: row.Type, ID: row.ID}]
	for _, region := range []string{row.Region, ""} {
		for _, candidate := range candidates {
			if candidate.region == region || row.Region == "" {
				return candidate.entry, true
			}
		}
	}
	return result.Import{}, false
}
