package audit

import (
	"path"
	"slices"
	"time"

	"github.com/takeover/takeover/internal/drift/decision"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

// overdueDeferrals needs no plan: ignore_changes keeps a deferred change out of it anyway.
func (r *readings) overdueDeferrals() (findings []result.Finding) {
	for _, tree := range r.repository.Trees() {
		own := *r.configs[tree.Name]
		own.Decisions = nil
		for _, d := range r.configs[tree.Name].Decisions {
			if (len(r.narrowed) == 0 || slices.Contains(r.narrowed, path.Join(tree.Path, d.Root))) &&
				(d.Workspace == "" || len(r.Workspaces) == 0 || slices.Contains(r.Workspaces, d.Workspace)) {
				own.Decisions = append(own.Decisions, d)
			}
		}
		onRoot := func(root, workspace string) shell.Run {
			return r.commands().Takeover(path.Join(tree.Path, root), workspace)
		}
		for _, finding := range decision.Overdue(&own, time.Now(), onRoot) {
			finding.File = path.Join(tree.Path, finding.File)
			findings = append(findings, finding)
		}
	}
	return findings
}
