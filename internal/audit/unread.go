package audit

import (
	"slices"

	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// ownersUnread reports whether something that was not read may account for a resource.
// It is what makes unmanaged rows uncertain and coverage a lower bound, and what stops an import.
func (r *readings) ownersUnread() bool {
	switch {
	case r.codeUnread(), r.estate != nil && r.estate.Garbled():
		return true
	case r.Recovering:
		return slices.ContainsFunc(r.found.Gaps, func(gap result.Gap) bool { return !r.isLostState(gap.State) })
	}
	// That no state was found is never proof that there is none.
	return len(r.found.Gaps)+len(r.found.OtherGaps) > 0 || !r.readSomeState() && !r.freshStart()
}

// codeUnread reports whether a root, a backend or a recorded decision may have been missed.
func (r *readings) codeUnread() bool {
	return r.repository.MayHideStates || len(r.repository.Rest.Gaps)+len(r.configGaps) > 0
}

func (r *readings) readSomeState() bool {
	return slices.ContainsFunc(r.allStates(), func(s tfstate.Stored) bool { return s.Row.Status == result.StateRead })
}

// isLostState reports whether a location is that of a state which a recovery expects to be absent.
func (r *readings) isLostState(location string) bool {
	return slices.ContainsFunc(r.found.States, func(s tfstate.Stored) bool {
		return s.Row.Location == location && s.Row.Status == result.StateAbsent && r.includes(s.Row.Root, s.Row.Workspace)
	})
}
