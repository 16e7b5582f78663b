package iampolicy

import "strings"

// Match matches as IAM does resources: * is any text, slashes included, and ? is any one character.
func Match(pattern, text string) bool {
	want, have := []rune(pattern), []rune(text)
	// star is the last * seen, and resume is where the text continues after what that * has matched.
	p, star, resume := 0, -1, 0
	for t := 0; t < len(have); {
		switch {
		case p < len(want) && want[p] == '*':
			star, resume, p = p, t, p+1
		case p < len(want) && (want[p] == '?' || want[p] == have[t]):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(want[p:]), "*") == ""
}

// MatchFold is Match without regard to case, as IAM matches actions.
func MatchFold(pattern, text string) bool {
	return Match(strings.ToLower(pattern), strings.ToLower(text))
}
