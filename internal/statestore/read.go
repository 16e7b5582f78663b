package statestore

import "context"

// Read finds and reads every state. What it cannot read is a gap, not an error.
func Read(_ context.Context, _ Options) Found { return Found{Incomplete: true} }
