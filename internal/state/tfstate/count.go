package tfstate

import "github.com/takeover/takeover/pkg/result"

// Count returns how many states were read, and how many there should be. An absent
// state that is no gap, such as that of an unused default workspace, is not among those.
func Count(states []result.State, gaps []result.Gap) (read, expected int) {
	type place struct{ repository, location string }
	missed := map[place]bool{}
	for _, gap := range gaps {
		missed[place{gap.Repository, gap.State}] = true
		missed[place{location: gap.Scope}] = true
	}
	for _, state := range states {
		switch {
		case state.Status == result.StateRead, state.Status == result.StateStale:
			read++
			expected++
		case state.Status != result.StateAbsent, missed[place{state.Repository, state.Location}],
			missed[place{location: "s3://" + state.Bucket}]:
			expected++
		}
	}
	return read, expected
}
