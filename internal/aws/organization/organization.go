// Package organization lists the accounts of an AWS organization.
package organization

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	"github.com/aws/aws-sdk-go-v2/service/organizations/types"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/phrase"
)

// Operations are the calls that Accounts may make.
var Operations = []awsclient.Operation{"organizations:ListAccounts"}

// Accounts returns the sorted IDs of the active accounts. With a fault, they are those listed before it.
func Accounts(ctx context.Context, session *awsclient.Session) (ids []string, fault *cloud.Fault) {
	pages := organizations.NewListAccountsPaginator(organizations.NewFromConfig(session.Config("")), nil)
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			fault = explain(err)
			break
		}
		for _, account := range page.Accounts {
			// AWS is retiring Status for State. An account with neither is tried, so that none is left out in silence.
			state := cmp.Or(account.State, types.AccountState(account.Status), types.AccountStateActive)
			if id := aws.ToString(account.Id); state == types.AccountStateActive && cloud.IsAccount(id) {
				ids = append(ids, id)
			}
		}
	}
	if fault == nil && len(ids) == 0 {
		// An organization holds at least the caller's account.
		fault = &cloud.Fault{Class: cloud.Failed, Reason: phrase.New("organization.empty", "AWS listed no active account"),
			Fix: "name each account with --account, or check the list:\n" +
				session.Credentials.AWS("", "organizations", "list-accounts")}
	}
	slices.Sort(ids)
	return slices.Compact(ids), fault
}

func explain(err error) *cloud.Fault {
	fault := *awsclient.Explain(err)
	switch {
	case awsclient.HasCode(err, "AWSOrganizationsNotInUseException"):
		fault.Reason, fault.Fix = phrase.New("organization.none", "the credentials' account is in no organization"),
			"name the accounts in the config, and pass --accounts"
	case fault.Class == cloud.Denied:
		fault.Fix += " and sign in to the management account or a delegated administrator, or name each account with --account"
	}
	return &fault
}
