package merge

import (
	"slices"
	"strconv"
)

// nth tells apart the rare rows of one run that are about the same.
type nth[K comparable] struct {
	key K
	n   int
}

// union has one row for each key, in the order first seen. join, if any, chooses
// between a kept row and a later one. The list is nil only if no run has one.
func union[T any, K comparable](runs []*run, rows func(*run) []T, key func(*T) K, join func(kept, other T) T) []T {
	var all []T
	index := map[nth[K]]int{}
	for _, r := range runs {
		list := rows(r)
		if all == nil && list != nil {
			all = make([]T, 0, len(list))
		}
		seen := make(map[K]int, len(list))
		for i := range list {
			k := key(&list[i])
			at := nth[K]{k, seen[k]}
			seen[k]++
			if kept, known := index[at]; !known {
				index[at], all = len(all), append(all, list[i])
			} else if join != nil {
				all[kept] = join(all[kept], list[i])
			}
		}
	}
	return all
}

// highest is a join that takes the row with the higher score.
func highest[T any](score func(*T) int) func(kept, other T) T {
	return func(kept, other T) T {
		if score(&other) > score(&kept) {
			return other
		}
		return kept
	}
}

// best is the first of the runs with the highest score.
func best(runs []*run, score func(*run) int) *run {
	return slices.MaxFunc(runs, func(a, b *run) int { return score(a) - score(b) })
}

func itself(text *string) string { return *text }

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// distinct numbers the IDs that runs gave to different rows.
func distinct[T any](rows []T, id func(*T) *string) {
	taken := make(map[string]bool, len(rows))
	for i := range rows {
		own := id(&rows[i])
		for base, n := *own, 2; *own != "" && taken[*own]; n++ {
			*own = base + "-" + strconv.Itoa(n)
		}
		taken[*own] = true
	}
}
