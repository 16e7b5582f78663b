package tfconfig

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/code/eval"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

// tooLargeExpressions are those of a module that were needed, and were too large to evaluate.
// They are safe for concurrent use.
type tooLargeExpressions struct {
	// always maps an expression to whether it is too large whatever the variables, and so is not tried again.
	always sync.Map
}

func (r *tooLargeExpressions) add(expr hclsyntax.Expression, always bool) (isNew bool) {
	_, seen := r.always.LoadOrStore(expr, always)
	if seen && always {
		r.always.Store(expr, true)
	}
	return !seen
}

func (r *tooLargeExpressions) has(expr hclsyntax.Expression) bool {
	always, _ := r.always.Load(expr)
	return always == true
}

// gaps returns a gap for each file, at its first expression that is too large.
func (r *tooLargeExpressions) gaps() (gaps []result.Gap) {
	lines := map[string]int{}
	for expr := range r.always.Range {
		at := expr.(hclsyntax.Expression).Range()
		if first, seen := lines[at.Filename]; at.Filename != "" && (!seen || at.Start.Line < first) {
			lines[at.Filename] = at.Start.Line
		}
	}
	for _, file := range slices.Sorted(maps.Keys(lines)) {
		gaps = append(gaps, tooLargeGap(fmt.Sprintf("%s:%d", file, lines[file])))
	}
	return gaps
}

func tooLargeGap(place string) result.Gap {
	return phrase.Gap(phrase.Verbatim(place), eval.ErrTooLarge, eval.TooLargeFix)
}

// noteTooLarge adds a gap for each file with an expression that was too large.
func (r *Repository) noteTooLarge(modules []*moduleCode) {
	for _, m := range modules {
		for _, gap := range m.tooLarge.gaps() {
			if !slices.Contains(r.Gaps, gap) { // A unit shares the files of its source.
				r.Gaps = append(r.Gaps, gap)
			}
		}
	}
}
