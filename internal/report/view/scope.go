package view

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/pkg/result"
)

// namedRegions is the number of regions past which they are only counted.
const namedRegions = 4

// preamble returns the run's warning and its scope.
func (v view) preamble() []page.Block {
	return append(v.warning(), page.Paragraph(v.scope(v.all)))
}

func (v view) warning() []page.Block {
	if v.Scope.Warning == "" {
		return nil
	}
	return []page.Block{page.Notice(page.Join(" ", page.Words("Warning:").In(page.Bad), page.Words(v.Scope.Warning)))}
}

func (v view) scope(everyRegion bool) page.Text {
	s, accounts := v.Scope, v.accountNames(everyRegion)
	regions := strings.Join(s.Regions, ", ")
	if len(s.Regions) > namedRegions && !everyRegion {
		regions = plural(len(s.Regions), "region")
	}
	var sentences, filters []page.Text
	switch {
	case s.Offline:
		sentences = append(sentences, page.Words("Offline: AWS was not read."))
	case accounts != "" && regions != "":
		sentences = append(sentences, page.Wordsf("%s, in %s.", accounts, regions))
	case accounts != "":
		sentences = append(sentences, page.Wordsf("%s.", accounts))
	}
	sentences = append(sentences, when(s.Redacted, page.Words("Redacted: names are pseudonyms.")))
	for _, filter := range s.Filters {
		filters = append(filters, page.Literal(filter))
	}
	return page.Join(" ", append(sentences, v.repositories(), page.Labelled("Narrowed by", page.Join(" ", filters...)))...)
}

func (v view) checks() page.Table {
	t := page.Table{Columns: []page.Column{{Name: "Check"}, {Name: "Outcome"}, {Name: "Detail", Prose: true}}, Bare: true}
	for _, check := range v.Scope.Checks {
		outcome := page.Words("not checked").In(page.Bad)
		switch check.Outcome {
		case result.Complete:
			outcome = page.Words("checked")
		case result.Partial:
			outcome = page.Words("partly checked").In(page.Warn)
		}
		t.Rows = append(t.Rows, []page.Text{page.Words(string(check.Name)), outcome, page.Words(check.Detail)})
	}
	return t
}

// outcome is empty for a check that the document does not mention.
func (v view) outcome(name result.CheckName) result.Outcome {
	for _, check := range v.Scope.Checks {
		if check.Name == name {
			return check.Outcome
		}
	}
	return ""
}

func (v view) ran(name result.CheckName) bool {
	return v.outcome(name) == result.Complete || v.outcome(name) == result.Partial
}

// none describes an empty list. It is the only place where one is called
// clean, and that takes every check behind the list to be complete.
func (v view) none(things string, checks ...result.CheckName) []page.Block {
	text := page.Wordsf("Not checked: there may be %s.", things).In(page.Warn)
	switch {
	case !slices.ContainsFunc(checks, v.ran):
	case slices.ContainsFunc(checks, func(name result.CheckName) bool { return v.outcome(name) != result.Complete }):
		text = page.Wordsf("Only partly checked: what could be read shows no %s.", things).In(page.Warn)
	case len(v.Scope.Filters) > 0:
		text = page.Wordsf("No %s within the filters.", things)
	default:
		text = page.Wordsf("No %s.", things)
	}
	return []page.Block{page.Paragraph(text)}
}

// findingChecks are those of the document's checks that can give findings.
func (v view) findingChecks() []result.CheckName {
	var names []result.CheckName
	for _, c := range v.Scope.Checks {
		if c.Name != result.CheckRoots && c.Name != result.CheckStates && c.Name != result.CheckDrift {
			names = append(names, c.Name)
		}
	}
	return names
}
