package merge

import (
	"reflect"
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

// arguments keeps those that every run was given. Each of the others is for the account of its run alone.
// The directories are those of the first run, since each job may have laid out the same ones in its own way.
func (m *merger) arguments() (merged []result.Argument) {
	holds := func(list []result.Argument, a result.Argument) bool {
		return slices.ContainsFunc(list, func(other result.Argument) bool { return reflect.DeepEqual(other, a) })
	}
	runs := slices.DeleteFunc(slices.Clone(m.runs), func(r *run) bool { return r.Scope.Arguments == nil })
	for i, r := range runs {
		for _, a := range r.Scope.Arguments {
			common := !slices.ContainsFunc(runs, func(other *run) bool { return !holds(other.Scope.Arguments, a) })
			if common || a.Flag == "" {
				if i == 0 {
					merged = append(merged, a)
				}
				continue
			}
			for _, account := range r.accounts {
				own := a
				own.Account = account
				if (a.Account == "" || a.Account == account) && !holds(merged, own) {
					merged = append(merged, own)
				}
			}
		}
	}
	return merged
}
