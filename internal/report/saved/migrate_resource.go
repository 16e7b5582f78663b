package saved

import (
	"regexp"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

type oldReason struct {
	kind    result.ReasonKind
	pattern *regexp.Regexp
}

const (
	oldCause   = `(?P<cause>.*)`
	oldParent  = `part of \S+ .*?: `
	oldIgnored = `ignored by .*?:\d+(: ` + oldCause + `)?`
	oldParts   = `(?P<absent>\d+) of its (?P<parts>\d+) parts`
)

// oldReasons has the reasons of each status. The first that matches is taken.
var oldReasons = map[result.Status][]oldReason{
	result.Managed: {
		{result.ReasonPartsAbsent, whole(`AWS lacks ` + oldParts)},
		{result.ReasonPartsUnread, whole(oldParts + ` could not be checked: ` + oldCause)},
	},
	result.Unmanaged: {{result.ReasonAddedByHand, whole(`added to ` + oldCause + ` outside Terraform`)}},
	result.Missing:   {{result.ReasonIgnored, whole(oldIgnored)}},
	result.Unchecked: {
		{result.ReasonOtherAccount, whole(`in account \S+, which was not listed`)},
		{result.ReasonOtherRegion, whole(`region \S+ was not listed`)},
		{result.ReasonAWSNotRead, whole(`AWS was not read: ` + oldCause)},
		{result.ReasonUnsupportedType, whole(`takeover does not list this type`)},
		{result.ReasonNoAccount, whole(`not in this account, and its state does not say which account it is in`)},
		{result.ReasonNoRegion, whole(`not in the listed regions, and its state does not say which region it is in`)},
		{result.ReasonNoIdentifier, whole(`its state does not record what identifies it`)},
		{result.ReasonWrongAccount, whole(`the credentials are for another account than the states'`)},
		{result.ReasonListingIncomplete, whole(oldCause)},
	},
	result.Owned: {
		{result.ReasonPerhapsPart, whole(oldParent + oldCause + `; or added to it by hand`)},
		{result.ReasonPart, whole(oldParent + oldCause)},
		{result.ReasonPerhapsOwned, whole(`this or another of its name was ` + oldCause)},
		{result.ReasonUnconfirmed, whole(oldCause + `, though its code does not confirm that`)},
		{result.ReasonShared, whole(`shared by account ` + oldCause)},
		{result.ReasonOwned, whole(oldCause)},
	},
	result.Default: {{result.ReasonDefault, whole(oldCause)}},
	result.Manual: {
		{result.ReasonIgnored, whole(oldIgnored)},
		{result.ReasonParentIgnored, whole(oldParent + oldIgnored)},
		{result.ReasonPart, whole(oldParent + oldCause)},
		{result.ReasonRecorded, whole(oldCause)},
	},
}

func migrateResource(row *result.Resource) {
	hasFields := row.Kind != "" || row.Deposed != "" || row.UnreadOwner != "" || row.FromIndex || row.AmbiguousAccount
	if hasFields || row.Reason == "" {
		return
	}
	// These clauses stood before and after the reason proper, with "; " between.
	text := row.Reason
	if rest, found := strings.CutPrefix(text, "deposed object "); found && row.Address != "" {
		row.Deposed, text, _ = strings.Cut(rest, "; ")
	}
	text, row.AmbiguousAccount = cutLast(text, "several accounts answer for it, and its state does not say which it is in")
	text, row.FromIndex = cutLast(text, "an index cannot tell whether AWS or a service made it")
	if row.Status == result.Unmanaged {
		text, row.UnreadOwner, _ = strings.Cut(text, "its owner may be among the unread ")
		text = strings.TrimSuffix(text, "; ")
	}
	if text == "" {
		return
	}
	for _, old := range oldReasons[row.Status] {
		if found := namedGroups(old.pattern, text); found != nil {
			row.Kind, row.Cause = old.kind, found["cause"]
			row.AbsentParts, row.Parts = number(found["absent"]), number(found["parts"])
			return
		}
	}
}

// cutLast returns a text without its last clause, if that is the given one.
func cutLast(text, clause string) (string, bool) {
	if rest, found := strings.CutSuffix(text, clause); found {
		return strings.TrimSuffix(rest, "; "), true
	}
	return text, false
}
