package audit

import (
	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/check/driftcheck"
	"github.com/takeover/takeover/pkg/result"
)

// Session is nil if the run did not sign in.
func (s *Survey) Session() *awsclient.Session { return s.Input.Session }

// Versioned is true only if the bucket of a state was seen to keep versions. It needs [Options.Drift].
func (s *Survey) Versioned(state result.State) bool { return s.VersionedBuckets[state.Bucket] }

// AddDrift replaces the survey's document with that of [Survey.WithDrift].
func (s *Survey) AddDrift(changes []result.Change, drift *result.Drift, gaps []result.Gap, mask func(string) string) {
	s.Document = s.WithDrift(driftcheck.Planned(changes, drift, gaps), mask)
}
