package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// assignments finds NAME=value and name: value in env files, scripts, INI files and connection strings.
func (s *Searcher) assignments(text string, around valueContext) {
	for at := 0; at < len(text); at++ {
		if text[at] != '=' && text[at] != ':' {
			continue
		}
		name, before := nameBefore(text[:at])
		if name == "" {
			continue
		}
		rest := text[at+1:]
		// A colon with no space after it is part of an ARN, an action or an image.
		if text[at] == ':' && !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "=") {
			continue
		}
		nameHint, level := s.hint(name), min(around.level, nearby)
		startsWord := before == 0 || before == '\n' || before == ' '
		mayNameSecret := nameHint >= opaque || (level != unknown && nameHint == neutral && startsWord)
		if !mayNameSecret || before == '{' || before == '$' {
			continue
		}
		if text[at] == ':' || text[at-1] == ' ' || text[at-1] == '\t' {
			rest = strings.TrimLeft(strings.TrimPrefix(rest, ">"), " \t")
		}
		value, quoted, after := valueAfter(rest, before)
		prose := text[at] == ':' && words.MatchString(value) && strings.TrimSpace(firstLine(after)) != ""
		if !quoted && (prose || code.MatchString(value)) || reference.MatchString(value) {
			continue
		}
		if !strings.Contains(value, "://") && isSecret(value, name, nameHint, level) {
			s.addWithin(name, value, kindOf("", name, nameHint))
		}
		at = len(text) - len(after) - 1
	}
}

var (
	// reference is a value that a shell or a template fills in.
	reference = regexp.MustCompile("^(?:\\$[({]|`|\\{\\{|<%|\\$\\w+$|\\$env:|%\\w+%$|%s$|@@?\\w+@$)")
	// code is an expression that fetches a secret.
	code = regexp.MustCompile(`^(?:[A-Za-z_][a-zA-Z_.]*[(\[]|[a-z]+\d*\.\w+\(|f['"]|[{\[(|>]$|\$|` +
		`(?:[a-z_]+\.)+[A-Za-z_]+$|[a-z_]*(?:password|secret|token)[,)]+$)`)
)

// portMapping is what follows -p in docker run, whichever program the container is named after.
var portMapping = regexp.MustCompile(`^(?:[\d.]+:)?\d{2,5}:\d{2,5}(?:/\w+)?$`)

func mayBePassword(argument string) bool {
	return !reference.MatchString(argument) && !portMapping.MatchString(argument)
}

func firstLine(text string) string {
	const enough = 200
	line, _, _ := strings.Cut(text[:min(len(text), enough)], "\n")
	return line
}

// nameBefore returns the name that a text ends in, and the character before that name.
func nameBefore(text string) (name string, before byte) {
	const longest = 100
	text = strings.TrimRight(strings.TrimRight(text, " \t"), `"'`)
	start := len(text)
	for ; start > 0 && len(text)-start <= longest; start-- {
		if before = text[start-1]; classOf(before) == other && before != '_' && before != '-' && before != '.' {
			return strings.TrimLeft(text[start:], "-"), before
		}
	}
	if start > 0 {
		return "", 0
	}
	return strings.TrimLeft(text, "-"), 0
}

// valueAfter returns the value that a text starts with. What stood before its name says where it ends.
func valueAfter(text string, before byte) (value string, quoted bool, after string) {
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		if end := strings.IndexAny(text[1:], text[:1]+"\n"); end >= 0 && text[1+end] != '\n' {
			return text[1 : 1+end], true, text[2+end:]
		}
	}
	ends := " \t\r\n"
	switch before {
	case ';':
		ends = ";\r\n\"'"
	case '?', '&':
		ends += "&#\"'"
	case '"', '\'', ',':
		ends += string(before)
	}
	end := strings.IndexAny(text, ends)
	if end < 0 {
		end = len(text)
	}
	return strings.TrimRight(text[:end], `;,"'`), false, text[end:]
}

const argument = `("[^"\n]+"|'[^'\n]+'|[^\s"'-][^\s"']*)`

// idioms are the ways in which commands and files carry a secret without an assignment. The last group holds it.
var idioms = []struct {
	clue, name string
	pattern    *regexp.Regexp
}{
	{"--", "", regexp.MustCompile(`(?:^|\s)--([\w-]*(?:password|token|secret|key))[ \t]+` + argument)},
	{"</", "", regexp.MustCompile(`<([\w.-]+)>([^<\s]+)</`)},
	{"define(", "", regexp.MustCompile(`define\(\s*['"](\w+)['"],\s*` + argument)},
	{"ENV ", "", regexp.MustCompile(`(?m)^ENV (\w+) +` + argument)},
	{"mysql", "db_password", regexp.MustCompile(`\bmysql\w* (?:[^\n|;]* )?-p` + argument)},
	{"login", "password", regexp.MustCompile(`\b(?:docker|podman|az|registry) login (?:[^\n|;]* )?-p ?` + argument)},
	{"sshpass", "password", regexp.MustCompile(`sshpass -p ?` + argument)},
	{"curl", "password", regexp.MustCompile(`curl (?:[^\n|;]* )?(?:-u|--user) ["']?[^\s:]+:([^\s"']+)`)},
	{"chpasswd", "password", regexp.MustCompile(`echo ["']?[\w-]+:([^\s"']+)["']? *\| *(?:sudo )?chpasswd`)},
	{"-stdin", "password", regexp.MustCompile(`echo (?:-n )?` + argument + ` *\|[^\n|]*-stdin`)},
	{"'", "db_password", regexp.MustCompile(`(?:(?i:identified (?:with \w+ )?by|(?:with|login|encrypted) password)|PASSWORD) ('[^'\n]+')`)},
	{"requirepass", "db_password", regexp.MustCompile(`\brequirepass +` + argument)},
	{"SecureString", "password", regexp.MustCompile(`ConvertTo-SecureString (?:-String )?` + argument)},
	{"net user", "password", regexp.MustCompile(`net user \S+ ("[^"\n]+"|[^\s/]\S*)`)},
	{"configure set", "", regexp.MustCompile(`configure set (\S+) +` + argument)},
	{"rabbitmqctl", "password", regexp.MustCompile(`rabbitmqctl (?:add_user|change_password) \S+ ` + argument)},
	{"htpasswd", "password", regexp.MustCompile(`htpasswd -\w*b\w* \S+ \S+ ` + argument)},
	{"pgpass", "db_password", regexp.MustCompile(`[\w.*-]+:(?:\d+|\*):[\w*-]+:[\w-]+:([^\s"']+)`)},
	{"machine ", "password", regexp.MustCompile(`machine \S+\s+login \S+\s+password (\S+)`)},
	{"_Passw", "", regexp.MustCompile(`(?m)^[ \t]*(\w+_Passw(?:or)?d)[ \t]+([^\s=:]\S*)[ \t\r]*$`)},
	{"_passw", "", regexp.MustCompile(`(?m)^[ \t]*(\w+_passw(?:or)?d)[ \t]+([^\s=:]\S*?);?[ \t\r]*$`)},
	{"Bearer ", "token", regexp.MustCompile(`Bearer ([\w.~+/=-]{16,})`)},
	{"Basic ", "token", regexp.MustCompile(`Basic ([A-Za-z0-9+/=]{16,})`)},
}

func (s *Searcher) idioms(text string) {
	for _, idiom := range idioms {
		if !strings.Contains(text, idiom.clue) {
			continue
		}
		for _, match := range idiom.pattern.FindAllStringSubmatch(text, -1) {
			name, value := idiom.name, strings.Trim(match[len(match)-1], `"'`)
			if name == "" {
				name = match[1]
			}
			if nameHint := s.hint(name); mayBePassword(value) && isSecret(value, name, nameHint, unknown) {
				s.addWithin(name, value, kindOf("", name, nameHint))
			}
		}
	}
}

// logins finds the passwords in cloud-init's chpasswd list, whose lines are user:password.
func (s *Searcher) logins(text string) {
	if !slices.ContainsFunc(s.at, func(at pathStep) bool { return at.name == "chpasswd" }) {
		return
	}
	for line := range strings.Lines(text) {
		user, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		if value != "R" && value != "RANDOM" && isSecret(value, "", password, unknown) {
			s.addAt(pathStep{name: user}, value, anyPassword)
		}
	}
}

// addWithin adds a secret that is part of a text, unless another rule took it from that text already.
func (s *Searcher) addWithin(name, value string, of *Kind) {
	if !overlaps(s.found[s.textFrom:], value) {
		s.addAt(pathStep{name: name}, value, of)
	}
}
