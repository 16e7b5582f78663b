package manual

import (
	"regexp"
	"slices"
	"strings"
)

// Call is one call of takeover in a script.
type Call struct {
	// Args follow the program's name. Quotes are removed, and nothing is expanded.
	Args []string
	// Stdin is the file that is redirected to it, if any.
	Stdin string
}

func (c Call) String() string { return "takeover " + strings.Join(c.Args, " ") }

var (
	// lexeme is a comment, a redirection, a separator or a word.
	lexeme   = regexp.MustCompile(`#.*|\d?[<>]+&?|[\n;|&()]|(?:'[^']*'|"[^"]*"|[^\s'"<>;|&()])+`)
	quoted   = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
	redirect = regexp.MustCompile(`^\d?[<>]`)
	// prefix may stand before a command's name.
	prefix = regexp.MustCompile(`^(\w+=.*|if|then|else|do|!)$`)
)

// Calls finds the calls of takeover in a script. It knows as much of the shell as examples use.
func Calls(script string) (calls []Call) {
	var (
		call       Call
		redirected string
	)
	script = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "go run ./cmd/takeover", "takeover").Replace(script)
	for _, raw := range lexeme.FindAllString(script+"\n", -1) {
		word := quoted.ReplaceAllString(raw, "$1$2")
		switch {
		case raw[0] == '#':
		case len(raw) == 1 && strings.ContainsAny(raw, "\n;|&()"):
			if len(call.Args) > 0 && slices.Contains([]string{"takeover", "./takeover"}, call.Args[0]) {
				calls = append(calls, Call{call.Args[1:], call.Stdin})
			}
			call, redirected = Call{}, ""
		case redirect.MatchString(raw):
			redirected = raw
		case redirected == "<":
			call.Stdin, redirected = word, ""
		case redirected != "":
			redirected = ""
		case len(call.Args) > 0 || !prefix.MatchString(raw):
			call.Args = append(call.Args, word)
		}
	}
	return calls
}
