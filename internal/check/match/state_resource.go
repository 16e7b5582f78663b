package match

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/pkg/result"
)

// judgeStateResource gives an instance in a state its row, and marks what it owns.
func (m *matcher) judgeStateResource(h *cloud.StateResource) {
	var found []*entry
	var absent []cloud.Claim
	if m.Listings != nil && !m.elsewhere(h) {
		found, absent = m.claim(h)
	}
	if m.Elsewhere[h.State.Location] && len(found) > 0 && m.Selection.Has(h.Instance.Type) {
		m.verdict.Coverage.ManagedElsewhere++
	}
	if !m.included(h.State) || !m.Selection.Has(h.Instance.Type) {
		return
	}
	if !h.IsAWS() {
		m.countOther(h)
		return
	}
	row := stateRow(h)
	if len(found) > 0 {
		m.describeManaged(&row, h, found[0], absent)
	} else if row.Reason = m.doubt(h); row.Reason != "" {
		row.Status = result.Unchecked
	} else if h.State.Orphan {
		m.verdict.Lost[h.State.Location] = append(m.verdict.Lost[h.State.Location], row.Address)
		return
	} else {
		row.Status, row.Severity, row.Account = result.Missing, missingSeverity(h), m.Listings.Account
	}
	if h.Instance.Deposed != "" {
		row.Reason = strings.TrimSuffix(Deposed+h.Instance.Deposed+"; "+row.Reason, "; ")
	}
	m.verdict.Resources = append(m.verdict.Resources, row)
}

func (m *matcher) claim(h *cloud.StateResource) (found []*entry, absent []cloud.Claim) {
	if h.Type == nil {
		m.claimCloudControl(h)
		return nil, nil
	}
	for _, claim := range h.Claims {
		entries := m.find(claim.Ref, h.Region)
		if len(entries) == 0 && m.Types[claim.Type].Unique {
			entries = m.find(claim.Ref, "")
		}
		if len(entries) == 0 && h.Type.Fallback != "" {
			entries = m.find(cloud.Ref{Type: claim.Type, Key: h.Type.Fallback.Spell(h.Instance.Attributes)}, h.Region)
		}
		if len(entries) == 0 {
			absent = append(absent, claim)
		}
		found = append(found, entries...)
	}
	for _, e := range found {
		if !h.Type.Touches && !slices.Contains(e.holders, h) {
			e.holders = append(e.holders, h)
		}
	}
	if len(found) > 0 {
		m.claimInline(h, found[0])
	}
	return found, absent
}

// claimCloudControl keeps what the awscc provider manages from looking unmanaged.
func (m *matcher) claimCloudControl(h *cloud.StateResource) {
	if strings.HasPrefix(h.Instance.Type, "awscc_") {
		for _, e := range m.findAny(cloud.Ref{Type: h.Instance.Type, Key: h.Instance.Attributes.Get("id").Text()}, h.Region) {
			e.declared = "held by " + h.Instance.Address()
		}
	}
}

func stateRow(h *cloud.StateResource) result.Resource {
	attributes := h.Instance.Attributes
	row := result.Resource{
		Type: h.Instance.Type, Address: h.Instance.Address(), State: h.State.Location, Account: h.Account, Region: h.Region,
		Name: cloud.Template("{tags.Name,name}").Spell(attributes),
	}
	if h.Type != nil {
		row.ID = h.Type.ImportID(attributes)
	} else {
		row.ID = cloud.Template("{id,arn}").Spell(attributes)
	}
	return row
}

func (m *matcher) describeManaged(row *result.Resource, h *cloud.StateResource, e *entry, absent []cloud.Claim) {
	row.Status, row.Account, row.Region = result.Managed, m.Listings.Account, e.region()
	if len(h.Type.As) == 0 {
		row.ID, row.Name = e.ImportID(), cmp.Or(e.Label(), row.Name)
	}
	if len(absent) == 0 {
		return
	}
	if fault := m.unread(h, absent); fault != "" {
		row.Uncertain, row.Reason = true, fmt.Sprintf("%d of its %d parts could not be checked: %s", len(absent), len(h.Claims), fault)
	} else {
		row.Reason = fmt.Sprintf("AWS lacks %d of its %d parts", len(absent), len(h.Claims))
	}
}

// doubt says why an instance that was not found may exist all the same; "" if it is gone.
func (m *matcher) doubt(h *cloud.StateResource) string {
	switch {
	case m.Listings == nil:
		return "AWS was not read: " + m.NoSession.Reason.String()
	case h.Type == nil:
		return "takeover does not list this type"
	case m.elsewhere(h):
		m.blind.accounts[h.Account]++
		return OtherAccount(h.Account)
	case len(h.Claims) == 0:
		m.blind.keyless[h.State.Location]++
		return "its state does not record what identifies it"
	case m.Listings.Index != "":
		return m.unread(h, h.Claims)
	}
	global := m.Types[h.Claims[0].Type].Global
	if !global && h.Region != "" && !slices.Contains(m.regions, h.Region) {
		m.blind.regions[h.Region]++
		return OtherRegion(h.Region)
	}
	if reason := m.unread(h, h.Claims); reason != "" {
		return reason
	}
	switch {
	case m.wrongAccount():
		return "the credentials are for another account than the states'"
	case !m.here(h):
		m.blind.unplaced[h.State.Location]++
		return NoAccount
	case !global && h.Region == "" && !m.Listings.AllRegions:
		m.blind.regionless[h.State.Location]++
		return NoRegion
	}
	return ""
}

// unread says which listing, if any, is too incomplete to prove the claims absent.
func (m *matcher) unread(h *cloud.StateResource, claims []cloud.Claim) string {
	if m.Listings.Index != "" {
		return "not found in " + m.Listings.Index + ", which does not prove it gone"
	}
	for _, claim := range claims {
		for _, listing := range m.listingsOf(claim.Type, h.Region) {
			if listing == nil {
				return claim.Type + " was not listed"
			}
			if fault := listing.Doubt(claim); fault != nil {
				return faultReason(fault)
			}
		}
	}
	return ""
}

func faultReason(fault *cloud.Fault) string {
	if fault.Class == cloud.Denied {
		return fault.Reason.String() + " to " + fault.Action
	}
	return fault.Reason.String()
}

func missingSeverity(h *cloud.StateResource) result.Severity {
	switch {
	case h.Instance.Deposed != "":
		return result.Low
	case h.Type.Rank != cloud.Ordinary:
		return result.High
	}
	return result.Medium
}

var providerName = regexp.MustCompile(`provider(?:\["(?:[^"]*/)?([^"/]+)"\]|\.([\w-]+))`)

func (m *matcher) countOther(h *cloud.StateResource) {
	name, _, _ := strings.Cut(h.Instance.Type, "_")
	if match := providerName.FindStringSubmatch(h.Instance.Provider); match != nil {
		name = match[1] + match[2]
	}
	if m.verdict.Coverage.OtherProviders == nil {
		m.verdict.Coverage.OtherProviders = map[string]int{}
	}
	m.verdict.Coverage.OtherProviders[name]++
}
