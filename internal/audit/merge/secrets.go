package merge

import (
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

type secretKey struct {
	source                                                       result.SecretSource
	repository, state, version, file, commit, address, attribute string
	line                                                         int
}

func secretKeyOf(s *result.Secret) secretKey {
	return secretKey{s.Source, s.Repository, s.State, s.Version, s.File, s.Commit, s.Address, s.Attribute, s.Line}
}

// secretRank orders two runs' rows of one secret. The issuer's answer comes first, and "active" before "revoked".
func secretRank(s *result.Secret) int {
	evidence := 0
	switch {
	case s.KeyActive:
		evidence = 3
	case s.Live != nil && !*s.Live:
		evidence = 2
	case s.Live != nil:
		evidence = 1
	}
	return evidence*100 + s.Severity.Rank()*10 + oneIf(s.Replaced)
}

// secretGroups joins the runs' groups that were found in the same place, and so hold the same value.
type secretGroups map[int]int

func (v secretGroups) find(group int) int {
	for v[group] != 0 {
		group = v[group]
	}
	return group
}

func (v secretGroups) join(a, b int) {
	a, b = v.find(a), v.find(b)
	if a != b && a != 0 && b != 0 {
		v[max(a, b)] = min(a, b)
	}
}

func (m *merger) secrets() {
	same, groups := secretGroups{}, 0
	rows := union(m.runs, func(r *run) []result.Secret {
		rows, own := slices.Clone(r.Secrets), map[int]int{}
		for i := range rows {
			if group := rows[i].Group; own[group] == 0 && group != 0 {
				groups++
				own[group] = groups
			}
			rows[i].Group = own[rows[i].Group]
		}
		return rows
	}, secretKeyOf, func(kept, other result.Secret) result.Secret {
		same.join(kept.Group, other.Group)
		return highest(secretRank)(kept, other)
	})
	slices.SortStableFunc(rows, func(a, b result.Secret) int { return b.Severity.Rank() - a.Severity.Rank() })
	numbers := map[int]int{0: 0}
	for i := range rows {
		value := same.find(rows[i].Group)
		if _, known := numbers[value]; !known {
			numbers[value] = len(numbers)
		}
		rows[i].Group = numbers[value]
	}
	distinct(rows, func(s *result.Secret) *string { return &s.ID })
	m.out.Secrets = rows
}
