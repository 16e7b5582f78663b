package cli

import (
	"cmp"
	"fmt"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/report/sheet"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

func ruleHelp() (help []report.Rule) {
	for _, r := range audit.Rules() {
		help = append(help, report.Rule{ID: r.ID, Fires: r.Fires, Why: r.Why, Fix: r.Fix})
	}
	return help
}

// warnOfUnseenGaps speaks for a sheet, which has no place for them.
func (a *app) warnOfUnseenGaps(doc *result.Document, o *output) {
	if table := cmp.Or(o.Table, sheet.Main(doc)); o.Format == report.CSV && table != "gaps" && len(doc.Gaps) > 0 {
		a.status.Warn(fmt.Sprintf("the run had %s, so its %s may be incomplete; see --table gaps", words.Count(len(doc.Gaps), "gap"), table))
	}
}
