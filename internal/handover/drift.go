package handover

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/takeover/takeover/internal/access/iamkey"
	"github.com/takeover/takeover/internal/saved"
	"github.com/takeover/takeover/pkg/result"
)

// unit is a root and workspace.
type unit struct{ repository, root, workspace string }

type change struct {
	unit
	address, deposed string
}

func unitOf(p result.Plan) unit { return unit{p.Repository, p.Root, p.Workspace} }

func keyOf(c result.Change) change {
	return change{unit{c.Repository, c.Root, c.Workspace}, c.Address, c.Deposed}
}

func wholePlans(doc *result.Document) map[unit]bool {
	whole := map[unit]bool{}
	for _, plan := range doc.Drift.Plans {
		whole[unitOf(plan)] = plan.Outcome == result.Complete
	}
	return whole
}

// ReadDriftBaseline returns nil if there is none.
func ReadDriftBaseline(dir string) (*result.Document, error) {
	baseline, err := saved.Read(filepath.Join(dir, filepath.FromSlash(DriftBaseline)))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && baseline.Drift == nil:
		return nil, errors.New("it holds no plans")
	}
	return baseline, err
}

// SaveFirstPlans adds to the baseline the whole plans that it lacks, and counts them. What it has stays as it is.
func SaveFirstPlans(dir string, doc *result.Document) (int, error) {
	if doc.Drift == nil {
		return 0, nil
	}
	baseline, err := ReadDriftBaseline(dir)
	if err != nil {
		return 0, fmt.Errorf("%s is unchanged, since %w; restore it from git, or delete it to start again", DriftBaseline, err)
	}
	if baseline == nil {
		baseline = &result.Document{SchemaVersion: result.SchemaVersion, GeneratedAt: doc.GeneratedAt, Changes: []result.Change{}, Drift: &result.Drift{}}
	}
	respell(baseline, doc)
	known, added := wholePlans(baseline), map[unit]bool{}
	for _, plan := range doc.Drift.Plans {
		if plan.Outcome == result.Complete && !known[unitOf(plan)] {
			plan.SavedAt, added[unitOf(plan)] = doc.GeneratedAt, true
			baseline.Drift.Plans = append(baseline.Drift.Plans, plan)
		}
	}
	if len(added) == 0 {
		return 0, nil
	}
	for _, c := range doc.Changes {
		if added[keyOf(c).unit] {
			c.New, c.Steps, c.Decision = nil, nil, nil
			baseline.Changes = append(baseline.Changes, c)
		}
	}
	if err := save(filepath.Join(dir, filepath.FromSlash(DriftBaseline)), baseline); err != nil {
		return 0, err
	}
	return len(added), nil
}

// CompareDrift marks which of a document's changes are new, and lists those of the baseline that are
// fixed. Only a whole plan shows that one is fixed, and one that is merely ignored now is not.
func CompareDrift(doc, baseline *result.Document) {
	respell(baseline, doc)
	doc.Drift.Baseline = baseline.GeneratedAt
	before, now := map[change]result.Change{}, map[change]bool{}
	for _, c := range baseline.Changes {
		before[keyOf(c)] = c
	}
	for i, c := range doc.Changes {
		old, known := before[keyOf(c)]
		isNew := !known || old.Action != c.Action || slices.ContainsFunc(c.Attributes, func(a result.AttributeChange) bool { return !has(old, a) })
		doc.Changes[i].New, now[keyOf(c)] = &isNew, true
	}
	for _, c := range doc.Drift.Ignored {
		now[keyOf(c)] = now[keyOf(c)] || slices.ContainsFunc(c.Attributes, func(a result.AttributeChange) bool {
			return slices.ContainsFunc(before[keyOf(c)].Attributes, func(old result.AttributeChange) bool { return old.Path == a.Path })
		})
	}
	whole := wholePlans(doc)
	for _, c := range baseline.Changes {
		if whole[keyOf(c).unit] && !now[keyOf(c)] {
			doc.Drift.Fixed = append(doc.Drift.Fixed, c)
		}
	}
}

func has(c result.Change, a result.AttributeChange) bool {
	return slices.ContainsFunc(c.Attributes, func(old result.AttributeChange) bool {
		return old.Path == a.Path && compact(old.Code) == compact(a.Code) && compact(old.Cloud) == compact(a.Cloud)
	})
}

// compact undoes the spacing, escaping and shortening that saving a value gave it.
func compact(value json.RawMessage) string {
	var plain, escaped bytes.Buffer
	if json.Compact(&plain, value) != nil {
		return "null"
	}
	json.HTMLEscape(&escaped, plain.Bytes())
	return iamkey.Shorten(escaped.String())
}
