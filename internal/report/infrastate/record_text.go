package infrastate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/report/marker"
	"github.com/takeover/takeover/internal/report/view"
	"github.com/takeover/takeover/pkg/result"
)

// These match the wording of the first release, which wrote no record. They do not follow today's.
var (
	oldDate         = regexp.MustCompile(`(?:Audited on|As planned on|Last audit:) (` + day + `)`)
	oldAccounts     = regexp.MustCompile(`\. Accounts? (\d{12}(?:, \d{12})*)(?:, in ([a-z0-9, -]+))?\.`)
	oldRepositories = regexp.MustCompile("Repositories:? (`.*?`); run each fix")
	oldFilters      = regexp.MustCompile("Narrowed by:?((?: `[^`]+`)+)")
	oldOutcome      = regexp.MustCompile(`\| ([a-z]+) \| (checked|partly checked|\*\*not checked\*\*) \|`)
	oldGapID        = regexp.MustCompile("(?:\\(id|\\|) `([\\w-]{10,16})`")
	codeSpan        = regexp.MustCompile("`([^`]+)`")

	oldOutcomes = map[string]result.Outcome{
		"checked": result.Complete, "partly checked": result.Partial, "**not checked**": result.NotRun,
	}
)

// recordFromText works out the record of an overview or a plan that has none. A check of
// which the text says nothing counts as having run, so that in doubt a part is kept.
func recordFromText(file *marker.File, part string) (r record) {
	// A formatter may have padded tables and wrapped lines.
	text := func(part string) string {
		return strings.Join(strings.Fields(strings.Join(file.Lines(part), " ")), " ")
	}
	own := text(part)
	withGaps := own + " " + text("takeover")
	r.Date, r.Unread = firstGroup(oldDate, withGaps), groups(oldGapID, withGaps)
	slices.Sort(r.Unread)
	r.Outcomes = map[result.CheckName]result.Outcome{}
	for _, checks := range sources {
		for _, check := range checks {
			r.Outcomes[check] = result.Partial
		}
	}
	if part != view.OverviewPart {
		return r
	}
	for _, row := range oldOutcome.FindAllStringSubmatch(own, -1) {
		r.Outcomes[result.CheckName(row[1])] = oldOutcomes[row[2]]
	}
	if match := oldAccounts.FindStringSubmatch(own); match != nil {
		r.Accounts = strings.Split(match[1], ", ")
		r.Regions = strings.Fields(strings.ReplaceAll(match[2], ",", " "))
	}
	r.Repositories = groups(codeSpan, firstGroup(oldRepositories, own))
	r.Filters = slices.Compact(slices.Sorted(slices.Values(groups(codeSpan, firstGroup(oldFilters, own)))))
	r.InDoubt = strings.Contains(own, "> **Warning:**")
	return r
}

// groups returns the first group of each match.
func groups(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	return append(groups(pattern, text), "")[0]
}
