package saved

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/report/reach"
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

// ReachOfReport works out when an audit ran and how much it read, from a report that has no record of that.
// part is the lines of its overview or its plan, and gaps those of the part that lists the gaps.
// Outcomes has only the checks that the text names.
func ReachOfReport(part, gaps []string, isOverview bool) (date string, r reach.Reach) {
	// A formatter may have padded tables and wrapped lines.
	unwrap := func(lines []string) string { return strings.Join(strings.Fields(strings.Join(lines, " ")), " ") }
	own := unwrap(part)
	withGaps := own + " " + unwrap(gaps)
	date, r.Unread = firstGroup(oldDate, withGaps), groups(oldGapID, withGaps)
	slices.Sort(r.Unread)
	r.Outcomes = map[result.CheckName]result.Outcome{}
	if !isOverview {
		return date, r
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
	r.Warned = strings.Contains(own, "> **Warning:**")
	return date, r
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
