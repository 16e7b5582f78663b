package merge

import (
	"cmp"
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

func (m *merger) access() {
	m.out.Credentials = union(m.runs, func(r *run) []result.Credential { return r.Credentials },
		func(c *result.Credential) [3]string { return [3]string{c.Account, c.User, c.Key} },
		highest(func(c *result.Credential) int { return oneIf(c.Address != "") }))
	slices.SortStableFunc(m.out.Credentials, func(a, b result.Credential) int { return cmp.Compare(a.Account, b.Account) })

	runs := slices.DeleteFunc(slices.Clone(m.runs), func(r *run) bool { return r.Access == nil })
	if len(runs) == 0 {
		return
	}
	access := &result.Access{CI: union(runs, func(r *run) []result.Pipeline { return r.Access.CI },
		func(p *result.Pipeline) result.Pipeline { return result.Pipeline{File: p.File, Line: p.Line} }, nil)}
	read := union(runs, func(r *run) []result.AccountAccess { return r.Access.ByAccount(r.Scope.Account) },
		func(a *result.AccountAccess) string { return a.Account },
		highest(func(a *result.AccountAccess) int {
			return oneIf(a.Root != nil) + oneIf(a.Users != nil) + oneIf(a.OIDCProviders != nil)
		}))
	for _, account := range m.accounts {
		// An account whose run did not look stays in the list, as not checked.
		own := result.AccountAccess{Account: account}
		if i := slices.IndexFunc(read, func(a result.AccountAccess) bool { return a.Account == account }); i >= 0 {
			own = read[i]
		}
		if m.several() {
			access.Accounts = append(access.Accounts, own)
		} else {
			access.Root, access.ReportedAt, access.Users, access.OIDCProviders = own.Root, own.ReportedAt, own.Users, own.OIDCProviders
		}
	}
	m.out.Access = access
}
