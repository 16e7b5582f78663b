package audit

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/rowpath"
	"github.com/takeover/takeover/pkg/result"
)

// pathInText matches what may be a path in a scope or subject such as "backend of a/x, a/y" or "main.tf:3".
var pathInText = regexp.MustCompile(`[^\s,]+`)

// fromParent returns a function that spells the paths in a row's text as a run in the parent's directory does.
// It returns nil for a row of another repository.
func (fin *finisher) fromParent(parent parentConfig, repository string) func(string) string {
	if repository != "" && repository != parent.tree.Name {
		return nil
	}
	base := fin.repository.Dir
	if repository != "" {
		base = fin.repository.TreeDir(parent.tree)
	}
	prefix := path.Join(parent.below, relative(fin.repository.TreeDir(parent.tree), base))
	return func(text string) string {
		return pathInText.ReplaceAllStringFunc(text, func(word string) string {
			name, _, _ := strings.Cut(word, ":")
			if !rowpath.IsRelative(word) || name == "" {
				return word
			}
			// A state that is absent has no file.
			if _, err := os.Lstat(filepath.Join(base, name)); err != nil && path.Ext(name) != ".tfstate" {
				return word
			}
			return path.Join(prefix, name) + word[len(name):]
		})
	}
}

// gapAcceptedAbove returns the reason that a config above gives for a gap, which has another ID there.
func (fin *finisher) gapAcceptedAbove(g result.Gap) (reason string) {
	for _, parent := range fin.parents {
		if spell := fin.fromParent(parent, g.Repository); spell != nil && len(parent.AcceptedGaps) > 0 {
			there := phrase.MapScope(g, spell)
			there.Repository, there.State = "", spell(g.State)
			reason = cmp.Or(reason, parent.AcceptedGaps[identifiers{}.gap(&there)])
		}
	}
	return reason
}

// findingAcceptedAbove is the same for a finding. One that only an address in the code
// identifies may have the ID of another root's there, and so is not accepted.
func (fin *finisher) findingAcceptedAbove(f *result.Finding) (reason string) {
	for _, parent := range fin.parents {
		spell := fin.fromParent(parent, f.Repository)
		if spell == nil || len(parent.AcceptedFindings) == 0 {
			continue
		}
		subject := spell(f.Subject)
		if f.File == "" || f.State != "" || subject != f.Subject || strings.Contains(subject, "://") {
			reason = cmp.Or(reason, parent.AcceptedFindings[identifiers{}.next("finding", f.Rule, subject, spell(f.State))])
		}
	}
	return reason
}
