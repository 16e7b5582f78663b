package view

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/pkg/result"
)

func alikeFindings(findings []result.Finding) [][]result.Finding {
	return groupBy(findings, func(f result.Finding) [2]string { return [2]string{f.Rule, string(f.Severity)} })
}

// findings shows each finding with its fix. If a rule fired often, only its first finding is shown
// in full and the others are rows, so that rarer rules stay in sight.
func (v view) findings(findings []result.Finding, checks ...result.CheckName) []page.Block {
	if len(findings) == 0 {
		return v.none("findings", checks...)
	}
	var blocks []page.Block
	for _, group := range alikeFindings(findings) {
		if len(group) <= v.limits.alike {
			for _, f := range group {
				blocks = append(blocks, v.finding(f))
			}
			continue
		}
		example, others := group[0], group[1:]
		columns := []page.Column{{Name: "Subject"}, {Name: "Account"}, {Name: "File", Prose: true}, {Name: "Message", Prose: true}}
		blocks = append(blocks, v.finding(example), page.Item{
			Title: page.Join(" ", severity(example.Severity), page.Literal(example.Rule),
				page.Wordsf("on %s more; %s gives each in full", number(len(others)), v.limits.rest)),
			Body: table(v, others, v.limits.folded, columns, func(f result.Finding) []page.Text {
				return []page.Text{page.Literal(f.Subject), v.findingAccount(f), position(f.File, f.Line),
					when(!isSimilar(f.Message, example.Message), page.Words(f.Message))}
			}),
		})
	}
	return blocks
}

// isSimilar reports whether a message differs from the example only in a few names.
func isSimilar(message, example string) bool {
	words, known := strings.Fields(message), strings.Fields(example)
	fresh := where(words, func(word string) bool { return !slices.Contains(known, word) })
	return 4*len(fresh) <= len(words)
}

func (v view) finding(f result.Finding) page.Item {
	steps := v.fix("Fix:", f.Repository, f.Fix)
	for _, step := range f.Steps {
		steps = append(steps, v.fix("Next:", f.Repository, step)...)
	}
	return page.Item{
		Title: page.Join(" ", severity(f.Severity), page.Literal(f.Rule), page.Labelled("on", v.findingSubject(f))),
		Body: append([]page.Block{
			page.Paragraph(page.Join(", ", when(f.File != f.Subject || f.Line > 0, position(f.File, f.Line)),
				attachment(f)).In(page.Faint)),
			page.Paragraph(page.Words(f.Message)),
		}, steps...),
	}
}

// gaps gives one entry to the gaps that share a reason. Each check has its own
// cap, so that one check's many gaps cannot hide another's few.
func (v view) gaps() []page.Block {
	var blocks []page.Block
	for _, ofCheck := range groupBy(v.Gaps, func(g result.Gap) result.CheckName { return g.Check }) {
		left := len(ofCheck)
		groups := groupBy(ofCheck, func(g result.Gap) [2]string { return [2]string{g.Reason, g.Accepted} })
		for _, group := range first(groups, v.limits.items) {
			blocks, left = append(blocks, v.gapGroup(group)), left-len(group)
		}
		blocks = append(blocks, v.more(left)...)
	}
	return blocks
}

func (v view) gapGroup(group []result.Gap) page.Item {
	g := group[0]
	check := page.Words(string(g.Check)).In(page.Warn)
	item := page.Item{Body: append([]page.Block{page.Paragraph(page.Words(g.Reason))}, advice("Accepted:", g.Accepted)...)}
	if len(group) == 1 {
		item.Title = page.Join(" ", page.Join(": ", check, v.gapScope(g)),
			bracketed(page.Labelled("id", page.Literal(g.ID))).In(page.Faint))
		item.Body = append(item.Body, v.fix("Fix:", g.Repository, g.Fix)...)
		return item
	}
	item.Title = page.Join(": ", check, page.Wordsf("%s with one cause", plural(len(group), "gap")))
	oneFix := !slices.ContainsFunc(group, func(other result.Gap) bool {
		return other.Fix != g.Fix || (other.Repository != g.Repository && strings.Contains(g.Fix, "\n"))
	})
	if oneFix {
		item.Body = append(item.Body, v.fix("Fix:", g.Repository, g.Fix)...)
	} else if slices.ContainsFunc(group, func(other result.Gap) bool { return len(advice("", other.Fix)) > 1 }) {
		// Lines to paste do not survive a table cell.
		for _, g := range first(group, v.limits.folded) {
			title := page.Join(" ", v.gapScope(g), bracketed(page.Labelled("id", page.Literal(g.ID))).In(page.Faint))
			item.Body = append(item.Body, page.Item{Title: title, Body: v.fix("Fix:", g.Repository, g.Fix)})
		}
		item.Body = append(item.Body, v.more(len(group)-v.limits.folded)...)
		return item
	}
	columns := []page.Column{{Name: "ID"}, {Name: "Scope", Prose: true}, {Name: "Fix"}}
	item.Body = append(item.Body, table(v, group, v.limits.folded, columns, func(g result.Gap) []page.Text {
		return []page.Text{page.Literal(g.ID).In(page.Faint), v.gapScope(g), when(!oneFix, page.Words(g.Fix))}
	})...)
	return item
}

func (v view) gapScope(g result.Gap) page.Text {
	return page.Join(" ", page.Name(g.Scope), when(!strings.Contains(g.Scope, g.Region), page.Labelled("in", page.Words(g.Region))),
		when(!strings.Contains(g.Scope, g.Account), page.Labelled("of account", v.account(g.Account))))
}
