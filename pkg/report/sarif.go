package report

import (
	"github.com/takeover/takeover/internal/check/rule"
	"github.com/takeover/takeover/internal/report/sarif"
	"github.com/takeover/takeover/pkg/result"
)

// Rule is the help that [SARIF] gives for the findings that cite ID.
type Rule struct {
	ID string
	// Fires says when the rule is breached, Why what is at stake, and Fix what to do.
	Fires, Why, Fix string
}

func encodeSARIF(doc *result.Document, options Options) (string, error) {
	manual := make([]rule.Rule, len(options.Rules))
	for i, r := range options.Rules {
		manual[i] = rule.Rule{ID: r.ID, Fires: r.Fires, Why: r.Why, Fix: r.Fix}
	}
	return indentedJSON(sarif.Build(doc, manual, options.All))
}
