package triage

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
)

// fewGone is how many resources may all be gone from a region before a wrong region is the likelier cause.
const fewGone = 2

// lookedElsewhere returns why a plan cannot be believed, if it finds none of an account's or a region's
// resources. A provider that signs in to the wrong account reports each live resource as deleted.
func lookedElsewhere(plan *tfplan.Plan, signedIn string) phrase.Phrase {
	place := func(values tfstate.Value) (account, region string) {
		parsed, _ := arn.Parse(values.Get("arn").Text())
		if len(parsed.AccountID) != 12 {
			return "", ""
		}
		return "the account " + parsed.AccountID, strings.TrimSuffix("the account "+parsed.AccountID+" in "+parsed.Region, " in ")
	}
	gone := map[string]int{}
	for _, change := range plan.Drift {
		if account, region := place(change.Before); change.Action == tfplan.Delete && account != "" {
			if gone[account]++; region != account {
				gone[region]++
			}
		}
	}
	if len(gone) == 0 {
		return phrase.Phrase{}
	}
	for _, change := range plan.Changes {
		account, region := place(change.Before)
		delete(gone, account)
		delete(gone, region)
	}
	for _, where := range slices.Sorted(maps.Keys(gone)) {
		if gone[where] > fewGone || (signedIn != "" && !strings.Contains(where, signedIn) && !strings.Contains(where, " in ")) {
			return phrase.New("plan.looked-elsewhere",
				"the plan found nothing that the state has in %s (%s), so it most likely looked elsewhere",
				where, phrase.Count("resource-count", gone[where], "resource"))
		}
	}
	return phrase.Phrase{}
}
