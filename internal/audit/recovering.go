package audit

import (
	"slices"

	"github.com/takeover/takeover/internal/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// otherStatesUnread is statesUnread for a recovery, which expects the chosen root's state to be absent.
func (r *readings) otherStatesUnread() bool {
	return r.repository.MayHideStates || slices.ContainsFunc(r.found.Gaps, func(gap result.Gap) bool {
		return !slices.ContainsFunc(r.found.States, func(s tfstate.Stored) bool {
			return s.Row.Location == gap.State && s.Row.Status == result.StateAbsent && r.includes(s.Row.Root, s.Row.Workspace)
		})
	})
}
