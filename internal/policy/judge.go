package policy

import (
	"github.com/takeover/takeover/internal/rule"
	"github.com/takeover/takeover/pkg/result"
)

// Rules are the rules that Judge checks.
var Rules []rule.Rule

// Problem is a finding, and how to mend it.
type Problem struct {
	result.Finding
	// At is what is wrong, and Attached the argument that attaches the document.
	At, Attached Place
	// Replacement is the only right text for At, if there is one and At can be replaced.
	Replacement string
}

// Judge returns what is wrong with some policies, each fault once, in the order of files and lines.
func Judge(policies []Policy) []Problem { return nil }
