// Package reach tells whether one audit read all that another did.
package reach

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/pkg/result"
)

// Reach is how much an audit read. INFRA-STATE.md stores it as JSON, so keys are only added.
type Reach struct {
	Repositories []string `json:"repositories,omitempty"`
	Accounts     []string `json:"accounts,omitempty"`
	Regions      []string `json:"regions,omitempty"`
	Filters      []string `json:"filters,omitempty"`
	// Warned is set for an audit with a warning, such as one of the wrong account.
	Warned bool `json:"in_doubt,omitempty"`
	// Deep, StateVersions and Listing are the flags that change what is read without leaving a gap.
	Deep          bool   `json:"deep,omitempty"`
	StateVersions bool   `json:"state_versions,omitempty"`
	Listing       string `json:"listing,omitempty"`
	// Types counts the resource types that were to be listed.
	Types    int                                 `json:"types,omitempty"`
	Outcomes map[result.CheckName]result.Outcome `json:"outcomes,omitempty"`
	// Unread holds, in order, each gap's ID and the key of what it is about.
	Unread []string `json:"unread,omitempty"`
	// Given holds the keys of the states that only --state led to.
	Given []string `json:"given,omitempty"`
	// Found counts what the inventory found, by region and type. It is nil if that is not known.
	Found map[string]map[string]int `json:"found,omitzero"`

	// Only a reach that [Of] made has these, and can be asked what it covers.
	gaps []result.Gap
	read map[string]bool
}

// Of returns the reach of the audit that made doc.
func Of(doc *result.Document) Reach {
	s := doc.Scope
	r := Reach{
		Repositories: s.Repositories, Accounts: s.Accounts, Regions: s.Regions, Filters: sorted(s.Filters),
		Warned: s.Warning != "", Types: len(doc.Types),
		Outcomes: map[result.CheckName]result.Outcome{}, gaps: doc.Gaps, read: map[string]bool{},
	}
	for _, argument := range s.Arguments {
		switch argument.Flag {
		case "--deep":
			r.Deep = true
		case "--state-versions":
			r.StateVersions = true
		case "--listing":
			r.Listing = argument.Value
		}
	}
	if s.Account != "" {
		r.Accounts = []string{s.Account}
	}
	for _, check := range s.Checks {
		r.Outcomes[check.Name] = check.Outcome
	}
	for _, gap := range doc.Gaps {
		r.Unread = append(r.Unread, gap.ID, scopeKey(gap))
		if gap.Check == result.CheckStates && gap.State != "" {
			r.Unread = append(r.Unread, key(gap.Repository, gap.State))
		}
	}
	for _, state := range doc.States {
		if state.Status != result.StateRead {
			continue
		}
		id := key(state.Repository, state.Location)
		r.read[id] = true
		// A state that is in no root's backend leaves no gap when the flag is left out.
		if state.Root == "" && !state.Orphan {
			r.Given = append(r.Given, id)
		}
	}
	r.Unread, r.Given = sorted(r.Unread), sorted(r.Given)
	if doc.Resources != nil {
		r.Found = found(doc)
	}
	return r
}

// found leaves out what AWS makes in every account.
func found(doc *result.Document) map[string]map[string]int {
	counts := map[string]map[string]int{}
	add := func(region, kind string) {
		region = cmp.Or(region, "global")
		if counts[region] == nil {
			counts[region] = map[string]int{}
		}
		counts[region][kind]++
	}
	for i := range doc.Resources {
		if row := &doc.Resources[i]; row.Status != result.Unchecked && row.Status != result.Default {
			add(row.Region, row.Type)
		}
	}
	for _, lead := range doc.Leads {
		add(lead.Region, "leads")
	}
	return counts
}

// foundAsMany reports whether r is known to have found as many of each type in each region as earlier.
func (r Reach) foundAsMany(earlier Reach) bool {
	for region, types := range earlier.Found {
		for kind, n := range types {
			if r.Found[region][kind] < n {
				return false
			}
		}
	}
	return earlier.Found != nil
}

// AsWide reports whether r set out to read every repository, account, region and root that earlier did.
func (r Reach) AsWide(earlier Reach) bool {
	unfiltered := len(r.Filters) == 0 || slices.Equal(r.Filters, earlier.Filters)
	return unfiltered && r.sameAccountsAndRepositories(earlier) && (earlier.Warned || includes(r.Regions, earlier.Regions))
}

func (r Reach) sameAccountsAndRepositories(earlier Reach) bool {
	rightAccounts := earlier.Warned || (!r.Warned && includes(r.Accounts, earlier.Accounts))
	return rightAccounts && includes(r.Repositories, earlier.Repositories)
}

// Covers reports whether r read all that earlier did for some checks.
func (r Reach) Covers(earlier Reach, checks ...result.CheckName) bool {
	return !slices.ContainsFunc(checks, func(check result.CheckName) bool { return !r.covers(earlier, check) })
}

func (r Reach) covers(earlier Reach, check result.CheckName) bool {
	if !earlier.ran(check) {
		return true
	}
	newGap := slices.ContainsFunc(r.gaps, func(gap result.Gap) bool { return gap.Check == check && earlier.hadRead(gap) })
	// A gap hides nothing of a type that the earlier audit did not list, or of which it found none.
	if check == result.CheckInventory && r.foundAsMany(earlier) {
		newGap = false
	}
	if !r.ran(check) || newGap || !includes(r.Repositories, earlier.Repositories) {
		return false
	}
	switch check {
	case result.CheckStates:
		// Unlike the others, this check is partial only if something was not read.
		worse := earlier.Outcomes[check] == result.Complete && r.Outcomes[check] != result.Complete
		return !worse && !r.lacksRoots(earlier) && !slices.ContainsFunc(earlier.Given, func(id string) bool { return !r.read[id] })
	case result.CheckInventory:
		sameSource := r.Listing == "" || r.Listing == earlier.Listing
		return r.AsWide(earlier) && sameSource && r.Types >= earlier.Types && (r.Deep || !earlier.Deep)
	case result.CheckSecrets:
		return r.StateVersions || !earlier.StateVersions
	case result.CheckCredentials:
		return r.sameAccountsAndRepositories(earlier)
	default:
		return true
	}
}

// lacksRoots reports whether r has other --root or --workspace flags than earlier.
func (r Reach) lacksRoots(earlier Reach) bool {
	ofRoots := func(filters []string) []string {
		return slices.DeleteFunc(slices.Clone(filters), func(filter string) bool {
			return strings.HasPrefix(filter, "--type ") || strings.HasPrefix(filter, "--exclude-type ")
		})
	}
	own := ofRoots(r.Filters)
	return len(own) > 0 && !slices.Equal(own, ofRoots(earlier.Filters))
}

func (r Reach) ran(check result.CheckName) bool {
	return r.Outcomes[check] == result.Complete || r.Outcomes[check] == result.Partial
}

// hadRead reports whether r may have read what another audit's gap is about. A gap with another cause for the same
// scope is nothing new, and nor is one in an account, region or state that r did not read.
func (r Reach) hadRead(gap result.Gap) bool {
	if gap.Check == result.CheckInventory {
		otherAccount := gap.Account != "" && !slices.Contains(r.Accounts, gap.Account)
		otherRegion := cloud.IsRegion(gap.Region) && !slices.Contains(r.Regions, gap.Region)
		if otherAccount || otherRegion {
			return false
		}
	}
	ids := []string{gap.ID, key(gap.Repository, gap.State)}
	// A plan with a gap may still show changes, which one with another gap does not.
	if gap.Check != result.CheckDrift {
		ids = append(ids, scopeKey(gap))
	}
	return !slices.ContainsFunc(ids, func(id string) bool {
		_, found := slices.BinarySearch(r.Unread, id)
		return found
	})
}

func scopeKey(gap result.Gap) string {
	return key(gap.Repository, string(gap.Check), gap.Account, gap.Region, cmp.Or(gap.Identity.Scope, gap.Scope))
}

// key shortens texts of a document, which are masked already.
func key(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// sorted returns the distinct texts that are not empty, in order.
func sorted(texts []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool { return text == "" })
}

func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}
