package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/phrase"
)

const accountForm = `account "111122223333" { profile = "NAME" }, or with role_arn = "ARN"; regions = ["us-east-1"] is optional`

// Account says how to sign in to one account. With neither a profile nor a role, it is the run's own.
type Account struct {
	ID, Profile, RoleARN string
	// Regions is empty for every enabled one.
	Regions []string
}

func (c *Config) addAccount(block *hclsyntax.Block) *hclfile.Problem {
	r := read(block, accountForm, 1, "profile", "role_arn", "regions")
	account := Account{Profile: r.text("profile"), RoleARN: r.text("role_arn"), Regions: r.texts("regions")}
	if r.problem != nil {
		return r.problem
	}
	account.ID = block.Labels[0]
	switch {
	case !cloud.IsAccount(account.ID):
		r.fail("", phrase.New("config.account-label", "has an account block whose label is not twelve digits"))
	case account.RoleARN != "" && cloud.AccountOfRole(account.RoleARN) != account.ID:
		r.fail("role_arn", phrase.New("config.role-arn", "has a role_arn that is not the ARN of a role in its block's account"))
	case slices.ContainsFunc(account.Regions, func(region string) bool { return !cloud.IsRegion(region) }):
		r.fail("regions", phrase.New("config.regions", "has regions that are not regions' names"))
	case slices.ContainsFunc(c.Accounts, func(other Account) bool { return other.ID == account.ID }):
		return repeated(block)
	default:
		c.Accounts = append(c.Accounts, account)
	}
	return r.problem
}
