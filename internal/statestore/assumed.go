package statestore

import (
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

// doubtAbsence keeps a state that was looked for on an assumption from passing as one that does not exist.
func (e *entry) doubtAbsence() {
	for _, claim := range e.detail.Claims {
		if assumed := claim.Root.Backend.Assumed; len(assumed) > 0 && e.row.Status == result.StateAbsent {
			e.row.Status = result.StateUnread
			e.fail("no state is here, but this location assumes that "+strings.Join(assumed, "; and that "),
				"run takeover in the environment that Terragrunt gets, or give the real location with --root and --backend-config")
		}
	}
}
