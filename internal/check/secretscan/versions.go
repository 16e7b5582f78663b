package secretscan

import (
	"slices"
	"time"

	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// Version is an older version of a state, as its bucket keeps it.
type Version struct {
	Of       result.State
	ID       string
	Modified time.Time
	State    *tfstate.State
}

// JudgeWithVersions is Judge with older versions too, given oldest first. A value that
// today's state no longer has in its place gets one row, for the first version to hold it.
func JudgeWithVersions(in Input, versions []Version) Verdict {
	in.States = slices.Clone(in.States)
	index := map[string]int{}
	for i, v := range versions {
		// As a stale copy, a version is searched but is no evidence of what is in use.
		row := result.State{
			Location: v.Of.Location + "?versionId=" + v.ID, Root: v.Of.Root, Workspace: v.Of.Workspace, Status: result.StateStale,
		}
		in.States, index[row.Location] = append(in.States, tfstate.Stored{Row: row, State: v.State}), i
	}
	verdict := Judge(in)

	type place struct{ state, address, attribute string }
	type sighting struct {
		place
		group int
	}
	today, inUse, first := map[place]bool{}, map[int]string{}, map[sighting]int{}
	for _, row := range verdict.Secrets {
		if i, old := index[row.State]; old {
			at := sighting{place{versions[i].Of.Location, row.Address, row.Attribute}, row.Group}
			if known, seen := first[at]; !seen || i < known {
				first[at] = i
			}
		} else if row.Source == result.SourceState {
			at := place{row.State, row.Address, row.Attribute}
			today[at], inUse[row.Group], first[sighting{at, row.Group}] = true, row.State, -1
		}
	}
	rows := verdict.Secrets[:0]
	for _, row := range verdict.Secrets {
		if i, old := index[row.State]; old {
			at := place{versions[i].Of.Location, row.Address, row.Attribute}
			if first[sighting{at, row.Group}] != i {
				continue
			}
			describeOld(&row, versions[i], inUse[row.Group], today[at])
		}
		rows = append(rows, row)
	}
	verdict.Secrets = rows
	return verdict
}

func describeOld(row *result.Secret, v Version, heldIn string, replaced bool) {
	row.State, row.Version, row.Replaced = v.Of.Location, v.ID, replaced
	row.Evidence = "in version " + v.ID + " of " + v.Modified.Format(time.DateOnly) + ", which the bucket keeps; " + row.Evidence
	switch {
	case row.Live != nil:
	case heldIn != "":
		row.Live, row.Evidence = new(true), row.Evidence+"; the same value is in "+heldIn+" today"
	case replaced:
		row.Evidence += "; today's state holds another value there, which is no proof that this one was revoked"
		row.Rotate = "Confirm at its issuer that the old value no longer works, and revoke it if it does."
	}
}
