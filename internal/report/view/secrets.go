package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/pkg/result"
)

// secretGroups groups the copies of each value. A row without a group is a group of its own.
func (v view) secretGroups() [][]result.Secret {
	alone := 0
	return groupBy(v.Secrets, func(s result.Secret) [2]int {
		if s.Group == 0 {
			alone++
			return [2]int{0, alone}
		}
		return [2]int{s.Group, 0}
	})
}

// secrets is the rotation list: one entry for each value, with the places that hold it.
func (v view) secrets() []page.Block {
	groups := v.secretGroups()
	if len(groups) == 0 {
		return v.none("secrets", result.CheckSecrets)
	}
	var blocks []page.Block
	for _, copies := range first(groups, v.limits.items) {
		var places page.List
		for _, s := range first(copies, v.limits.folded) {
			places = append(places, place(s))
		}
		body := append([]page.Block{places}, v.more(len(copies)-len(places))...)
		body = append(body, advice("Evidence:", evidence(first(copies, v.limits.folded)))...)
		for _, same := range first(groupBy(copies, func(s result.Secret) string { return s.Rotate }), v.limits.folded) {
			body = append(body, advice("Rotate:", same[0].Rotate)...)
		}
		blocks = append(blocks, page.Item{Title: page.Join(" ", severity(copies[0].Severity), secretTitle(copies)), Body: body})
	}
	return slices.Concat(blocks, v.more(len(groups)-v.limits.items), v.rewriting())
}

// evidence lists the evidence of all copies of a value, without repeats.
func evidence(copies []result.Secret) string {
	var grounds []string
	for _, s := range copies {
		for ground := range strings.SplitSeq(s.Evidence, "; ") {
			if ground != "" && !slices.Contains(grounds, ground) {
				grounds = append(grounds, ground)
			}
		}
	}
	return strings.Join(grounds, "; ")
}

func secretTitle(copies []result.Secret) page.Text {
	some := func(test func(result.Secret) bool) bool { return slices.ContainsFunc(copies, test) }
	committed := some(func(s result.Secret) bool { return s.Source == result.SourceHistory })
	var status page.Text
	switch {
	case some(func(s result.Secret) bool { return s.Live != nil && *s.Live }):
		status = page.Words("still live").In(page.Bad)
	case some(func(s result.Secret) bool { return s.Live != nil }):
		status = page.Words("no longer valid")
	case some(func(s result.Secret) bool { return s.Replaced }):
		status = page.Words("replaced but perhaps not revoked")
	case committed:
		status = page.Words("may still work")
	}
	return page.Join(", ", either(page.Words(copies[0].Kind), page.Words("secret")),
		when(committed, page.Words("in git history")), status)
}

func place(s result.Secret) page.Text {
	if s.Line > 0 {
		s.File += ":" + strconv.Itoa(s.Line)
	}
	holder := either(page.Literal(s.File), page.Literal(s.State))
	if s.Source == result.SourceState {
		holder = either(page.Literal(s.State), holder)
	}
	return page.Join(" ", page.Literal(s.Address), page.Literal(s.Attribute), page.Labelled("in", holder),
		commits(s))
}

func (v view) credentials() []page.Block {
	if len(v.Credentials) == 0 {
		return v.none("access keys", result.CheckCredentials)
	}
	columns := []page.Column{{Name: "User"}, {Name: "Key"}, {Name: "Status"}, {Name: "Created"}, {Name: "Last used"},
		{Name: "Account"}, {Name: "Managed as"}}
	return table(v, v.Credentials, v.limits.rows, columns, func(c result.Credential) []page.Text {
		used := either(v.dated(c.LastUsed), page.Words("never"))
		if c.LastUseUnknown {
			used = page.Words("unknown").In(page.Warn)
		}
		status := either(when(c.Active, page.Words("active")), page.Words("inactive"))
		return []page.Text{page.Literal(c.User), page.Literal(c.Key), status, v.dated(c.Created), used,
			v.account(c.Account), page.Literal(c.Address)}
	})
}
