package secrets

import (
	"github.com/takeover/takeover/internal/rule"
	"github.com/takeover/takeover/pkg/result"
)

var stateInGit = rule.Rule{
	ID: "secret.state-in-git", Severity: result.High,
	Fires: "A state file was committed on some ref, even if it was deleted since. It is critical while one of its secrets is live, and medium if none was found or all were revoked.",
	Why:   "State holds secrets in clear and maps the estate, and every clone of the repository has a copy.",
	Fix:   "Rotate its secrets, then stop tracking the file and ignore it. Rewriting history does not replace rotating.",
}

// Rules are the rules that Judge checks.
var Rules = []rule.Rule{stateInGit}
