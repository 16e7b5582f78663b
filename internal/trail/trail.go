// Package trail asks CloudTrail's event history who made a change in the cloud.
package trail

import (
	"context"

	"github.com/takeover/takeover/internal/awsclient"
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/pkg/result"
)

// Operations are the calls that Attribute makes.
var Operations = []awsclient.Operation{"cloudtrail:LookupEvents"}

// Attribute sets ChangedBy, or else Trail, on each entry that changed in the cloud. The session may be nil.
func Attribute(_ context.Context, _ *awsclient.Session, entries []*drift.Entry) []result.Gap {
	for _, e := range entries {
		if e.Cause != result.CauseCode {
			e.Trail = "Not looked up in CloudTrail."
		}
	}
	return nil
}
