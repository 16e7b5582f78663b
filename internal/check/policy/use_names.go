package policy

import "github.com/takeover/takeover/internal/aws/iampolicy"

// Use is the name by which package source knows iampolicy.Use.
type Use = iampolicy.Use

// The uses that package source names.
const (
	Unattached  = iampolicy.Unattached
	Managed     = iampolicy.Managed
	InlineUser  = iampolicy.InlineUser
	InlineGroup = iampolicy.InlineGroup
	InlineRole  = iampolicy.InlineRole
	Boundary    = iampolicy.Boundary
	SCP         = iampolicy.SCP
)
