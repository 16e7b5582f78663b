package match

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/sentence"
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
	if len(found) == 0 && m.leftToFirstAccount(h) {
		m.whyUnchecked(h) // The gaps still count it.
		return
	}
	if !h.IsAWS() {
		m.countOther(h)
		return
	}
	row := stateRow(h)
	if len(found) > 0 {
		m.describeManaged(&row, h, found[0], absent)
	} else if row.Kind, row.Cause = m.whyUnchecked(h); row.Kind != "" {
		row.Status = result.Unchecked
	} else if h.State.Orphan {
		m.verdict.Lost[h.State.Location] = append(m.verdict.Lost[h.State.Location], row.Address)
		return
	} else {
		row.Status, row.Severity, row.Account = result.Missing, missingSeverity(h), m.Listings.Account
	}
	row.Reason = sentence.Resource(&row)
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

// StateRows returns the rows of the included instances as their states describe them, without a status.
func StateRows(input Input) (rows []result.Resource) {
	m := matcher{Input: input}
	for i := range m.StateResources {
		if h := &m.StateResources[i]; h.IsAWS() && m.included(h.State) && m.Selection.Has(h.Instance.Type) {
			rows = append(rows, stateRow(h))
		}
	}
	return rows
}

func stateRow(h *cloud.StateResource) result.Resource {
	attributes := h.Instance.Attributes
	row := result.Resource{
		Type: h.Instance.Type, Address: h.Instance.Address(), State: h.State.Location, Account: h.Account, Region: h.Region,
		Deposed: h.Instance.Deposed,
		Name:    cloud.Template("{tags.Name,name}").Spell(attributes),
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
	row.Kind, row.AbsentParts, row.Parts = result.ReasonPartsAbsent, len(absent), len(h.Claims)
	if fault := m.unread(h, absent); fault != "" {
		row.Kind, row.Cause, row.Uncertain = result.ReasonPartsUnread, fault, true
	}
}

// whyUnchecked says why an instance that was not found may exist all the same. The kind is empty if it is gone.
func (m *matcher) whyUnchecked(h *cloud.StateResource) (kind result.ReasonKind, cause string) {
	switch {
	case m.Listings == nil:
		return result.ReasonAWSNotRead, m.NoSession.Reason.String()
	case h.Type == nil:
		return result.ReasonUnsupportedType, ""
	case m.elsewhere(h):
		m.blind.accounts[h.Account]++
		return result.ReasonOtherAccount, ""
	case len(h.Claims) == 0:
		m.blind.keyless[h.State.Location]++
		return result.ReasonNoIdentifier, ""
	case m.Listings.Index != "":
		return result.ReasonListingIncomplete, m.unread(h, h.Claims)
	}
	global := m.Types[h.Claims[0].Type].Global
	if !global && h.Region != "" && !slices.Contains(m.regions, h.Region) {
		m.blind.regions[h.Region]++
		return result.ReasonOtherRegion, ""
	}
	if fault := m.unread(h, h.Claims); fault != "" {
		return result.ReasonListingIncomplete, fault
	}
	switch {
	case m.wrongAccount():
		return result.ReasonWrongAccount, ""
	case !m.here(h):
		m.blind.unplaced[h.State.Location]++
		return result.ReasonNoAccount, ""
	case !global && h.Region == "" && !m.Listings.AllRegions:
		m.blind.regionless[h.State.Location]++
		return result.ReasonNoRegion, ""
	}
	return "", ""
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
