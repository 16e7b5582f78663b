package secrets

import (
	"regexp"
	"strings"
)

// namedValues collects the values in a text that follow a secret's name.
type namedValues struct {
	text   string
	syntax syntax
	spans  []span
}

// namedValueSpans returns the values that follow a secret's name or flag, and the passwords of URLs.
func namedValueSpans(text string, written syntax) []span {
	t := namedValues{text: text, syntax: written}
	for start := 0; start < len(text); {
		end := lineEnd(text, start)
		t.assignments(span{start, end})
		t.phrases(span{start, end})
		t.sentences(span{start, end})
		t.stored(span{start, end})
		t.webhooks(span{start, end})
		start = end + 1
	}
	return t.spans
}

func lineEnd(text string, from int) int {
	if n := strings.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}

// add takes a value without the spaces and quotes around it, and reports whether it is one to withhold.
func (t *namedValues) add(start, end int) bool {
	const around = " \t\r\"'\\"
	value := strings.TrimLeft(t.text[start:end], around)
	start, value = end-len(value), strings.TrimRight(value, around)
	if isReferenceOrSwitch(value) {
		return false
	}
	t.spans = append(t.spans, span{start, start + len(value)})
	return true
}

// assignments finds NAME=value and name: value.
func (t *namedValues) assignments(line span) {
	text := t.text[line.start:line.end]
	for at := 1; at < len(text); at++ {
		if text[at] != '=' && text[at] != ':' {
			continue
		}
		name, before := nameBefore(strings.TrimRight(strings.TrimRight(text[:at], `] "'`), `\`))
		rest := text[at+1 : min(len(text), at+longestValue)]
		sign := assignmentSign.FindString(text[at : at+1+min(len(rest), 40)])
		// A bare colon is part of an ARN, a URL or an image, if one of their signs comes before the name.
		inName := sign == ":" && strings.IndexByte(":/@{$", before) >= 0 && !strings.HasPrefix(rest, `"`)
		isOperator := strings.HasPrefix(rest, text[at:at+1]) || strings.HasPrefix(rest, "//")
		if name == "" || inName || isOperator || !t.isSecretName(name, line.start+at) {
			continue
		}
		from := at + len(sign)
		head, value := text[max(0, at-longestValue):at], text[from:at+1+len(rest)]
		if opensBlock.MatchString(value) {
			t.collection(name, line, line.start+from)
			continue
		}
		length := t.valueLength(head, name, before, sign, value)
		isProgressMessage := sign == ": " && before == ' ' && !lineStart.MatchString(head) && outcome.MatchString(value[:length])
		if !isProgressMessage && t.add(line.start+from, line.start+from+length) {
			at = from + length - 1
		}
	}
}

var (
	assignmentSign = regexp.MustCompile(`^(?::[-=]|=>|[=:])[ \t]*`)
	opensBlock     = regexp.MustCompile(`^(?:[|>][-+]?\s*$|\s*$|(?:\w+\()?(?:\[|\{(?:[^{]|$))|<<)`)
	label          = regexp.MustCompile(`(?:\b(?i:name|key|header_name|ParameterKey)\\?["']?\s*[:=]\s*\\?["']?|variable ")([\w./-]+)`)
	lineStart      = regexp.MustCompile(`^\s*(?:- |export )?["']?[\w.-]+["']?\s*$`)
	onlyWords      = regexp.MustCompile(`^(?:[\w-]+|\(secret\))(?: +\w+)+\s*$`)
	outcome        = regexp.MustCompile(`^(?i:done|ok|failed|failure|error|skipped|succeeded|success|complete|` +
		`completed|(?:not )?found|missing)\.*$`)
	clauseEnd = regexp.MustCompile(`[.,;:](?:\s|$)|$`)
)

// isSecretName reports whether a name says that its value is secret. For value and default, the name beside them decides.
func (t *namedValues) isSecretName(name string, at int) bool {
	const near = 1000
	above, below := t.text[max(0, at-near):at], t.text[at:min(len(t.text), at+near)]
	switch {
	case name == "default":
		above, below = above[max(0, strings.LastIndex(above, `variable "`)):], ""
		above, _, _ = strings.Cut(above, "{")
	case valueField.MatchString(name):
		above = above[max(strings.LastIndexAny(above, "{<"), strings.LastIndex(above, "- "), 0):]
		below = below[:strings.IndexAny(below+"}", "}>")]
		below, _, _ = strings.Cut(below, "- ")
	default:
		// In an error, an address such as aws_iam_access_key.ci comes before a colon.
		isAddress := t.syntax == prose && t.text[at] == ':' && strings.Contains(name, ".")
		return !isAddress && isSecretName(name)
	}
	found := label.FindStringSubmatch(above + " " + below)
	return found != nil && isSecretName(found[1])
}

// valueLength returns how much of rest is the value. head is the line up to the sign, and before what precedes the name.
func (t *namedValues) valueLength(head, name string, before byte, sign, rest string) int {
	if quote := openingQuote.FindString(rest); quote != "" {
		return len(quote) + quotedLength(rest[len(quote):], quote)
	}
	switch isSetting := sign != "=" || strings.HasSuffix(head, " "); {
	case strings.HasSuffix(head, "${"+name):
		return strings.IndexByte(rest+"}", '}')
	case !isSetting && lineStart.MatchString(head) && onlyWords.MatchString(rest):
		return len(rest)
	case !isSetting:
		value, _, _ := valueAfter(rest, before)
		return len(value)
	case t.syntax == prose:
		clause := rest[:clauseEnd.FindStringIndex(rest)[0]]
		// "ExpiredToken: The security token has expired" gives no token.
		first, _, isPhrase := strings.Cut(clause, " ")
		if isPhrase && (hintOf(name) != password && name != "Authorization" || predicate.MatchString(strings.ToLower(first))) {
			return 0
		}
		return len(clause)
	case t.syntax == source && lineStart.MatchString(head) && sign[0] == '=' && isExpression.MatchString(rest):
		return 0
	}
	// The value ends with the quotes or the braces that the name stands in, or else with the line.
	ends := "\n"
	for _, quote := range []string{`"`, `'`} {
		if strings.Count(head, quote)%2 == 1 {
			ends += quote
		}
	}
	isFilledIn := strings.HasPrefix(rest, "$") || strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, mask)
	if strings.ContainsAny(head, "{(") && !isFilledIn {
		ends += ",}"
	}
	return len(strings.TrimRight(rest[:strings.IndexAny(rest+"\n", ends)], ",; \t\r\\"))
}

var (
	openingQuote = regexp.MustCompile(`^\\?["']`)
	// isExpression fits HCL that holds no literal text or number.
	isExpression = regexp.MustCompile(`^[a-z][^"#]*$`)
)

// quotedLength returns the length of a text up to its closing quote.
func quotedLength(text, quote string) int {
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], quote) {
			return at
		}
		if text[at] == '\\' {
			at++
		}
	}
	return len(text)
}

var (
	// member finds a key with its value, or a quoted element.
	member = regexp.MustCompile(`(?:["']?([\w.@-]+)["']?\s*[:=]\s*)?("(?:[^"\\]|\\.)*"|'[^']*'|[^\s"'\[\]{}(),][^"'\[\]{},]*)?`)
	// heredocStart has the word that ends the heredoc.
	heredocStart = regexp.MustCompile(`^<<-?["']?(\w+)`)
)

// collection takes the text, the list or the map that starts after a secret's name, and goes on in the indented lines below.
func (t *namedValues) collection(name string, line span, from int) {
	opening, indent := t.text[from:min(line.end, from+longestValue)], indentOf(t.text[line.start:line.end])
	heredoc := heredocStart.FindStringSubmatch(opening)
	isText := heredoc != nil || strings.IndexAny(opening, "|>") == 0
	if open := strings.IndexAny(opening, "[{"); open >= 0 && !isText {
		t.members(from+open, from+max(open, strings.LastIndexAny(opening, "]}"), strings.LastIndexAny(opening, `"'`)+1))
	}
	isFirst := lineStart.MatchString(strings.TrimRight(t.text[max(line.start, from-longestValue):from], ":= \t"))
	if !isFirst || !isText && !isCollection(name) && name != "default" && strings.IndexByte(opening, '[') != 0 {
		return
	}
	for start, count := line.end+1, 0; start < len(t.text) && count < mostSecretLines; count++ {
		end := lineEnd(t.text, start)
		text := t.text[start:end]
		trimmed := strings.TrimSpace(text)
		item := strings.HasPrefix(trimmed, "- ")
		inside := trimmed == "" || indentOf(text) > indent || indentOf(text) == indent && item && t.text[line.start+indent] != '-'
		switch {
		case heredoc != nil && trimmed == heredoc[1], heredoc == nil && !inside:
			return
		case isText:
			t.add(start, end)
		case item:
			t.members(start+indentOf(text)+len("- "), end)
		default:
			t.members(start, end)
		}
		start = end + 1
	}
}

// members takes the values in a part of a list or a map, but for those that describe a secret.
func (t *namedValues) members(start, end int) {
	text := t.text[start:end]
	for _, at := range member.FindAllStringSubmatchIndex(text, -1) {
		isCall := at[5] > 0 && strings.HasSuffix(text[:at[5]], "(")
		if at[4] >= 0 && !isCall && (at[2] < 0 || !describesSecret(text[at[2]:at[3]])) && !isReferenceOrSwitch(text[at[4]:]) {
			t.add(start+at[4], start+at[5])
		}
	}
}

var (
	urlPassword = regexp.MustCompile(`://[^\s:/@"']*:([^\s"']+)@[\w\[$]`)
	queryKey    = regexp.MustCompile(`[?&](?:key|code)=([^\s&#"']+)`)
	// directive is a line of a file that puts a space between a setting and its value.
	directive = regexp.MustCompile(`(?:^\s*(?:setx? +)?(?:[\w.]+_\w+|\w+auth)|\bPSK)[ \t]+("[^"]+"|[^\s;=:{-][^\s;]*);?\s*$`)
	// quotedDirective is such a line within a command that writes it, and a setting that has more than one value.
	quotedDirective = regexp.MustCompile(`(?:\b(?:echo|printf) +["'](?:\w+_\w+|` +
		`\w+auth) +([^\s"'=:-][^\s"']*)["'] *(?:>[^&]|\| *(?:sudo )?tee)|` +
		`\bPSK +\\?"([^"\\]+)|\br[ow]community6? +([^\s"']+))`)
	// fetching starts the name of a function whose argument names a secret.
	fetching = regexp.MustCompile(`^(?:get|fetch|read|load|create|update|rotate)_`)
	// statedPassword finds "the password is …", and "password" before a quoted text or a word with a digit.
	statedPassword = regexp.MustCompile(`(?i)\b(?:pass(?:word|phrase|code)|pw)(?: (?:for|of) \S+)?` +
		`(?: (?:(?:is |was )?(?:now|(?:re)?set to|changed to)|is|was) ` +
		`("[^"]+"|'[^']+'|\S*[^\s.,;)"'])| (?:to )?("[^"]+"|'[^']+'|[a-z]\S*\d[!#$*]*))`)
	// statedLogin finds "the login is admin / …".
	statedLogin = regexp.MustCompile(`(?i)\b(?:login|creds|credentials)(?: is| was| are|:) (?:[\w.@-]+ / |(?:admin|` +
		`root)[/:])(\S*[^\s.,;)"'])`)
	// environmentAndTier is a label such as "prod / web", which has the form of a user and a password.
	environmentAndTier = regexp.MustCompile(`(?i)\b(?:prod|production|staging|stage|dev|development|qa|uat) / ` +
		`(?:web|app|api|db|ui|worker|frontend|backend|bastion)$`)
	// authMethod is one of the methods in PostgreSQL's pg_hba.conf, of which "password" is another.
	authMethod = regexp.MustCompile(`^(?:md5|scram-sha-256|trust|reject|peer|ident|cert|ldap|pam|gss)$`)
	// storing are the commands that put a value under a name: in a file, in the place of a marker, or in a store.
	storing = compileAll(
		`\b(?:echo|printf) +(?:-n +)?(?P<value>"[^"=: ]+"|'[^'=: ]+'|[^\s"'=:>|-][^\s=:>|]*) *`+
			`(?:>>?|\| *(?:sudo )?tee) *(?:\S*/)?(?P<name>\.?[\w-]+)(?:\.txt)?(?:[\s;"]|$)`,
		`\bsed .*?["' ]s[/|#][_@%<{]*(?P<name>\w+?)(?:_here|_HERE)?[_@%>}]*[/|#](?P<value>[^/|#]+)[/|#]`,
		`--(?:name|secret-id|key)[ =]["']?(?P<name>[\w/.-]+)["']? (?:[^|;]* )?--value[ =](?P<value>"[^"]+"|'[^']+'|\S+)`,
	)
	// webhookPath is the part of a webhook's address that lets anyone call it.
	webhookPath = regexp.MustCompile(`://(?:hooks?\.[\w.-]+|[\w.:/-]+?/(?:web)?hooks?)/([\w/-]+)`)
	// predicate is what is said of a password in a sentence that does not give it.
	predicate = regexp.MustCompile(`^(?:[a-z]+(?:ed|ing|ly|ble)|a|an|the|not|no|in|at|on|to|too|for|set|also|only|now|kept|read|` +
		`given|taken|known|unknown|shown|sent|empty|blank|invalid|valid|wrong|incorrect|weak|short|long|null|sensitive|present|` +
		`conflicts|must|cannot|one|all)$`)
)

// matches takes the values that a pattern finds in a line, if isSecret says so of one and of what leads up to it.
func (t *namedValues) matches(line span, pattern *regexp.Regexp, isSecret func(lead, value string) bool) {
	text := t.text[line.start:line.end]
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for len(at) > 2 && at[len(at)-1] < 0 { // The last group that matched holds the value.
			at = at[:len(at)-2]
		}
		if start, end := at[len(at)-2], at[len(at)-1]; isSecret(text[at[0]:start], text[start:end]) {
			t.add(line.start+start, line.start+end)
		}
	}
}

// statedPasswords returns the passwords that a text states in a sentence, as a note in a tag may.
func statedPasswords(text string) []span {
	if !strings.Contains(text, " ") {
		return nil
	}
	t := namedValues{text: text, syntax: prose}
	for start := 0; start < len(text); start = lineEnd(text, start) + 1 {
		t.sentences(span{start, lineEnd(text, start)})
	}
	return t.spans
}

func (t *namedValues) sentences(line span) {
	text := strings.ToLower(t.text[line.start:line.end])
	if containsAny(text, "pass", "pw ") {
		t.matches(line, statedPassword, func(_, value string) bool { return !predicate.MatchString(value) })
	}
	if containsAny(text, "login", "cred") {
		t.matches(line, statedLogin, func(lead, value string) bool { return !environmentAndTier.MatchString(lead + value) })
	}
}

// stored finds the values that a command stores under a secret's name.
func (t *namedValues) stored(line span) {
	text := t.text[line.start:line.end]
	if !containsAny(text, "echo ", "printf ", "sed ", "--value") {
		return
	}
	for _, pattern := range storing {
		name, value := 2*pattern.SubexpIndex("name"), 2*pattern.SubexpIndex("value")
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			marker, replacement := text[at[name]:at[name+1]], text[at[value]:at[value+1]]
			changesMethod := marker == "password" && strings.Contains(text[at[0]:at[1]], "sed ") && authMethod.MatchString(replacement)
			if isSecretName(marker) && !changesMethod {
				t.add(line.start+at[value], line.start+at[value+1])
			}
		}
	}
}

// webhooks finds the keys in a webhook's path that are too short to be told from names by their spelling.
func (t *namedValues) webhooks(line span) {
	text := t.text[line.start:line.end]
	if !strings.Contains(text, "hook") {
		return
	}
	for _, at := range webhookPath.FindAllStringSubmatchIndex(text, -1) {
		for run := range runs(text, span{at[2], at[3]}) {
			part := text[run.start:run.end]
			isShort := len(part) > longestShort && len(part) <= longestWord && text[run.start-1] == '/'
			isWhole := run.end == at[3] || text[run.end] == '/'
			if isShort && isWhole && !isWord(text, run) && strings.Trim(part, "0123456789") != "" {
				t.add(line.start+run.start, line.start+run.end)
			}
		}
	}
}

// phrases finds the values after flags and settings, and in URLs.
func (t *namedValues) phrases(line span) {
	text := t.text[line.start:line.end]
	each := func(clue bool, pattern *regexp.Regexp, isSecret func(lead, value string) bool) {
		if clue {
			t.matches(line, pattern, isSecret)
		}
	}
	each(strings.Contains(text, "-"), flagWithValue, func(flag, _ string) bool { return isSecretName(strings.TrimSpace(flag)) })
	each(strings.Contains(text, "://"), urlPassword, func(_, value string) bool { return !hostPort.MatchString(value) })
	each(containsAny(text, "_", "auth", "PSK"), directive, func(name, _ string) bool {
		name = strings.TrimSpace(name)
		return isSecretName(name) && !fetching.MatchString(name)
	})
	each(strings.Contains(text, "?"), queryKey, func(_, _ string) bool { return true })
	each(containsAny(text, "echo ", "printf ", "PSK", "community"), quotedDirective, func(lead, _ string) bool {
		return isSecretName(lead)
	})
}
