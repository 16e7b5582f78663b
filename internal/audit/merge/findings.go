package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

// FindingID is a finding's ID in a result of several accounts, each of which may have a root user without MFA.
func FindingID(f *result.Finding) string {
	if f.Account == "" || strings.Contains(f.ID, "-"+f.Account) {
		return f.ID
	}
	return f.ID + "-" + f.Account
}

type findingKey struct {
	repository, rule, subject, state, file, account string
	line                                            int
}

func findingKeyOf(f *result.Finding) findingKey {
	return findingKey{f.Repository, f.Rule, f.Subject, f.State, f.File, f.Account, f.Line}
}

func (m *merger) findings() {
	rows := union(m.runs, func(r *run) []result.Finding { return r.Findings }, findingKeyOf, func(kept, other result.Finding) result.Finding {
		// The run that knew more says more, such as what an orphan state has lost.
		if cmp.Or(other.Severity.Rank()-kept.Severity.Rank(), len(other.Message)-len(kept.Message)) > 0 {
			return other
		}
		return kept
	})
	// Only a bucket's own account can tell whose it is.
	placed := map[findingKey]bool{}
	for i := range rows {
		if b := findingKeyOf(&rows[i]); b.account != "" {
			b.account = ""
			placed[b] = true
		}
		if m.several() {
			rows[i].ID = FindingID(&rows[i])
		}
	}
	rows = slices.DeleteFunc(rows, func(f result.Finding) bool { return placed[findingKeyOf(&f)] })
	slices.SortStableFunc(rows, func(a, b result.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Account, b.Account))
	})
	distinct(rows, func(f *result.Finding) *string { return &f.ID })
	m.out.Findings = rows
}
