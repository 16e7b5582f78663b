package audit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/check/remotestate"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/pkg/result"
)

// describeRoots adds versions, providers and remote states to the roots' rows, and reports the states that are gone.
func (r *readings) describeRoots(doc *result.Document) {
	index := remotestate.NewIndex(r.repository.AllRoots(), r.found.Listings)
	for _, root := range r.repository.Roots {
		if len(r.narrowed) > 0 && !slices.Contains(r.narrowed, root.Path) {
			continue
		}
		reads, findings := index.Judge(root)
		if r.wants(result.CheckBackend) {
			addFindings(doc, findings)
		}
		if i := slices.IndexFunc(doc.Roots, func(row result.Root) bool { return row.Path == root.Path }); i >= 0 {
			doc.Roots[i].Reads = reads
			describeRoot(&doc.Roots[i], root, doc.States)
		}
	}
}

func describeRoot(row *result.Root, root *tfconfig.Root, states []result.State) {
	row.RequiredVersion, row.Backend.Hints, row.Backend.Assumed = root.RequiredVersion, root.Backend.Hints, root.Backend.Variables
	for _, requirement := range root.Requirements {
		row.Providers = append(row.Providers, result.Provider(requirement))
	}
	for _, target := range root.Backend.Targets {
		if target.Source != "" && !slices.Contains(row.Backend.Sources, target.Source) {
			row.Backend.Sources = append(row.Backend.Sources, target.Source)
		}
	}
	for _, state := range states {
		if state.Root == root.Path && slices.Compare(versionNumbers(state.TerraformVersion), versionNumbers(row.LastUsedVersion)) > 0 {
			row.LastUsedVersion = state.TerraformVersion
		}
	}
}

func versionNumbers(version string) (numbers []int) {
	for _, digits := range strings.FieldsFunc(version, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	return numbers
}
