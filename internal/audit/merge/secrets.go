package merge

import (
	"regexp"
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

type sighting struct {
	source                                                       result.SecretSource
	repository, state, version, file, commit, address, attribute string
	line                                                         int
}

func sightingOf(s *result.Secret) sighting {
	return sighting{s.Source, s.Repository, s.State, s.Version, s.File, s.Commit, s.Address, s.Attribute, s.Line}
}

var saidActive = regexp.MustCompile(`IAM says that [^;]* is active`)

// authority puts the issuer's word first, and of two such words the one that asks for action.
func authority(s *result.Secret) int {
	word := point(s.Live != nil)
	if saidActive.MatchString(s.Evidence) {
		word = 3
	} else if s.Live != nil && !*s.Live {
		word = 2
	}
	return word*100 + s.Severity.Rank()*10 + point(s.Replaced)
}

// values joins the runs' groups that share a place, and so a value.
type values map[int]int

func (v values) find(group int) int {
	for v[group] != 0 {
		group = v[group]
	}
	return group
}

func (v values) join(a, b int) {
	if a, b = v.find(a), v.find(b); a != b && a != 0 && b != 0 {
		v[max(a, b)] = min(a, b)
	}
}

func (m *merger) secrets() {
	same, groups := values{}, 0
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
	}, sightingOf, func(kept, other result.Secret) result.Secret {
		same.join(kept.Group, other.Group)
		return highest(authority)(kept, other)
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
