package secrets

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// The rules in this file are loose: they have less of a name to go by, so they ask more of the value.
// What they find never replaces or hides a row of the other rules, since accept blocks name those rows' paths.

var (
	// looseSecretWord finds a word for a secret anywhere in a name in snake case. Its last group is the rest of the name.
	looseSecretWord = regexp.MustCompile(`(?:(pass(?:word|wd|phrase)s?|(?:^|_)(?:pass|pwd|pw))|secrets?|tokens?|credentials?|` +
		`(?:^|_)(?:creds?|psk|pat|pepper|auth$)|basic_?auth|(?:otp|mfa|2fa)_?(?:seed|key)s?|` +
		`(?:api|access|private|auth|signing|encryption|license|master|app|hmac)_?keys?)\d*(_.*)?$`)
	// describing words make a name say something about a secret, or about a value that is published.
	describing = regexp.MustCompile(`(?:^|_)(?:ids?|kid|arns?|names?|username|login|refs?|from|param|parameter|ssm|paths?|` +
		`files?|dir|urls?|uri|endpoint|host|domains?|bucket|table|prefix|suffix|hash[a-z]*|sha\d*|md5|digest|checksum|` +
		`fingerprint|version|stage|policy|regex|pattern|chars|characters|charset|alphabet|format|template|expression|method|` +
		`type|algorithm|alg|encrypted|ciphertext|kms|public|pub|cert|certificate|dkim|data|label|header|contract|address)(?:_|$)`)
	collection = regexp.MustCompile(`(?:passwords|passphrases|secrets|tokens|keys|credentials)$`)
	// loginName is a name, in snake case, whose value may be a user and a password, and loginPair is such a value.
	loginName = regexp.MustCompile(`(?:^|_)(?:creds?|credentials?|(?:basic)?auth)\d*(?:_|$)`)
	loginPair = regexp.MustCompile(`^[\w.@+-]+:([^:]+)$`)
	// seedName is the name of a one-time password's seed, and base32Seed is its value, which has too few digits to look random.
	seedName   = regexp.MustCompile(`otp|mfa|2fa`)
	base32Seed = regexp.MustCompile(`^(?:[A-Z2-7]{16}|[A-Z2-7]{26,})=*$`)
	// location is how the name of a secret or an object starts, whatever suffix was generated for it.
	location = regexp.MustCompile(`^(?:[a-z]{3,}[/:.]|/[a-z]{3,}/|[a-z]{2,}(?:[-_][a-z]{2,})+[-_/][A-Za-z0-9]{1,10}$)`)
)

// looseHintOf returns password or token for a name with such a word anywhere in it, as in API_KEY_STRIPE, or else neutral.
func looseHintOf(name string) hint {
	snake := snakeCase(name)
	parts := looseSecretWord.FindStringSubmatch(snake)
	switch {
	case parts == nil, name == "OLDPWD", describing.MatchString(parts[2]), hintOf(name) == identifier,
		containsAny(snake, "dkim", "verification", "pagination"):
		return neutral
	case parts[1] != "":
		return password
	}
	return token
}

func (s *Searcher) looseHint(name string) hint {
	nameHint, ok := s.looseHints[name]
	if !ok {
		nameHint = looseHintOf(name)
		s.looseHints[strings.Clone(name)] = nameHint
	}
	return nameHint
}

// memberHint returns what a map's name, such as user_passwords, says of the value under one of its keys.
func (s *Searcher) memberHint(mapName, key string) hint {
	nameHint := s.looseHint(mapName)
	if nameHint == neutral || !collection.MatchString(snakeCase(mapName)) || describing.MatchString(snakeCase(key)) ||
		s.hint(key) == identifier {
		return neutral
	}
	return nameHint
}

// looksGenerated is true for a random value, and under the name of a password for a shorter one that mixes its characters.
func looksGenerated(name, text string, nameHint hint) bool {
	if nameHint < token || strings.ContainsAny(text, " \t\n") || strings.Contains(text, "://") || location.MatchString(text) ||
		reference.MatchString(text) || !isSecret(text, name, token, unknown) {
		return false
	}
	const shortestGenerated = 10
	mixed := strings.ToLower(text) != text && strings.ToUpper(text) != text
	return IsRandom(text) || nameHint == password && mixed && len(text) >= shortestGenerated
}

// generatedPart returns the generated secret in a named value, or "". Of user:password, that is the password.
func generatedPart(name, text string, nameHint hint) string {
	if nameHint < token || absent.MatchString(text) {
		return ""
	}
	if base32Seed.MatchString(text) && seedName.MatchString(snakeCase(name)) && !placeholder.MatchString(text) {
		return text
	}
	if pair := loginPair.FindStringSubmatch(text); pair != nil && loginName.MatchString(snakeCase(name)) {
		switch {
		case ordinary.MatchString(pair[1]): // a port, or a password's hash
			return ""
		case !looksGenerated(name, text, nameHint) && looksGenerated(name, pair[1], password):
			return pair[1]
		}
	}
	if looksGenerated(name, text, nameHint) {
		return text
	}
	return ""
}

const (
	dsnStart    = `(?:^|[\s"'=])`
	dsnPassword = `("[^"\n]+"|[^\s"']+)`
)

// loginForm is one way of writing a password. Its pattern's group holds it, and clue is a cheap test that most text fails.
type loginForm struct {
	clue    string
	pattern *regexp.Regexp
}

// dsns are the connection strings that are not URLs.
var dsns = []loginForm{
	// Go's MySQL driver, then Snowflake's and others that leave out the scheme.
	{"@", regexp.MustCompile(dsnStart + `(?:mysql://)?[\w.-]+:([^\s"']+)@(?:(?:tcp[46]?|unix|cloudsql[\w-]*)\(|/\w)`)},
	{"@", regexp.MustCompile(dsnStart + `[\w.-]+:([^\s"'/:]+)@[\w.-]+(?::\d+/\w|/\w+(?:/\w+)?\?\w+=)`)},
	// Oracle's JDBC driver, its programs, and its Easy Connect form.
	{"oracle:", regexp.MustCompile(`jdbc:oracle:\w+:[\w$#]+/` + dsnPassword + `@`)},
	{"@", regexp.MustCompile(`\b(?:sqlplus|sqlldr|expdp|impdp|rman target) (?:-\w+ |userid=)*["']?[\w$#]+/` + dsnPassword + `@`)},
	{"@", regexp.MustCompile(dsnStart + `[\w$#]+/("[^"\n]+"|[^\s"'/]+)@(?://\w|[\w.-]+:\d+[/:]\w|\(DESCRIPTION)`)},
	// ODBC, whose PWD is not the shell's, and whose braces quote a value.
	{";", regexp.MustCompile(`(?i:; ?(?:pwd|password) ?= ?)\{((?:[^{}\n]|\}\})*[^\w{}\n](?:[^{}\n]|\}\})*)\}(?:[;"']|$)`)},
	{";", regexp.MustCompile(`(?i:\b(?:uid|dsn|driver|server|database)=[^;\n]*; ?pwd=)([^;{"'\s][^;"'\n]*)`)},
	{"PWD=", regexp.MustCompile(`\bPWD=([^;{"'\s/][^;"'\s]*);(?i:uid|dsn|driver|server|database)=`)},
}

// passwordFlags are the programs that take a password after a short flag, or within an argument.
var passwordFlags = []loginForm{
	{"-cli", regexp.MustCompile(`\b(?:redis|valkey)-cli (?:[^\n|;]* )?-a +` + argument)},
	{" -p", regexp.MustCompile(`\b(?:mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|oc login) (?:[^\n|;]* )?-p +` + argument)},
	{" -P", regexp.MustCompile(`\b(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip) (?:[^\n|;]* )?-P *` + argument)},
	{" -w", regexp.MustCompile(`\bldap[a-z]+ (?:[^\n|;]* )?-w +` + argument)},
	{" -p", regexp.MustCompile(`\b(?:mysql|mariadb)[\w-]* (?:[^\n|;]* )?-p` + argument)},
	{"pass:", regexp.MustCompile(`-pass(?:in|out|word)? +["']?pass:([^\s"']+)`)},
	{"pass ", regexp.MustCompile(`\s-(?:src|dest)?(?:store|key)pass +` + argument)},
	{"mysqladmin", regexp.MustCompile(`\bmysqladmin (?:[^\n|;]* )?password +` + argument)},
	{"-admin-password", regexp.MustCompile(`\breset-admin-password +` + argument)},
	{"mc alias set", regexp.MustCompile(`\bmc alias set \S+ http\S+ \S+ ` + argument)},
	{"debconf-set", regexp.MustCompile(`\b[\w.-]+ [\w.-]+/[\w/-]+ password ([^\s"']+)`)},
	{"splunk ", regexp.MustCompile(`\bsplunk (?:[^\n|;]* )?-auth +["']?[^\s:]+:([^\s"']+)`)},
	{"-encrypt", regexp.MustCompile(`\b(?:consul|nomad) agent (?:[^\n|;]* )?-encrypt[ =]` + argument)},
	{"unseal", regexp.MustCompile(`\b(?:vault|bao) operator unseal +([\w+/=]{40,})`)},
	{":-", regexp.MustCompile(`\$\{(?:\w*PASSWORD|\w+_PASS):-([^\s"'${}]+)\}`)},
	{"smbclient", regexp.MustCompile(`smbclient (?:[^\n|;]* )?-U ?["']?[^\s%]+%([^\s"']+)`)},
	{"curl", regexp.MustCompile(`curl (?:[^\n|;]* )?(?:-[a-zA-Z]*u ?|--(?:proxy-)?user[= ])["']?[^\s:]+:([^\s"']+)`)},
}

var (
	flagWithValue = regexp.MustCompile(`(?:^|\s)--?([A-Za-z][\w.-]*)[ \t]+` + argument)
	// authorization is a header's value that starts with its scheme.
	authorization = regexp.MustCompile(`(?i:authorization)["']?[:=] *["']?[A-Za-z-]+ +(?:\w+=)?([\w.~+/=:-]{16,})`)
)

// searchLoosely applies the loose rules to a text in which the others have found s.found[from:].
func (s *Searcher) searchLoosely(text string, around valueContext, from int) {
	if s.wanted != nil {
		return
	}
	within := looseText{Searcher: s, from: from, looseFrom: len(s.loose)}
	within.dsns(text)
	if strings.ContainsAny(text, " \n") {
		within.commands(text)
	}
	within.assignments(text)
	nameHint := max(s.looseHint(around.name), around.member)
	if nameHint == neutral || len(s.found) > from || len(s.loose) > within.looseFrom {
		return
	}
	for part := range strings.SplitSeq(text, ",") {
		if secret := generatedPart(around.name, strings.TrimSpace(part), nameHint); secret != "" {
			s.loose = append(s.loose, s.newFind(Hide(secret), kindOf("", around.name, nameHint)))
		}
	}
}

// searchCommand applies the loose rules to a command that is written as a list of arguments.
func (s *Searcher) searchCommand(list tfstate.Value, from, looseFrom int) {
	if s.wanted != nil || !strings.Contains(list.JSON(), `"-`) {
		return
	}
	var arguments []string
	for element := range list.Elements() {
		if !element.IsString() {
			return
		}
		arguments = append(arguments, element.Text())
	}
	looseText{Searcher: s, from: from, looseFrom: looseFrom}.commands(strings.Join(arguments, " "))
}

// looseText is one text being searched, with where its hits start in the searcher's two lists.
type looseText struct {
	*Searcher
	from, looseFrom int
}

// add adds a part of the text, unless a rule has taken it already.
func (t looseText) add(name, value string, of *Kind) {
	if overlaps(t.found[t.from:], value) || overlaps(t.loose[t.looseFrom:], value) {
		return
	}
	t.at = append(t.at, pathStep{name: name})
	t.loose = append(t.loose, t.newFind(Hide(value), of))
	t.at = t.at[:len(t.at)-1]
}

func (t looseText) addPasswords(pattern *regexp.Regexp, text string, of *Kind) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		value := strings.Trim(match[1], `"'`)
		if mayBePassword(value) && !strings.HasPrefix(value, "//") && isSecret(value, "", password, unknown) {
			t.add("password", value, of)
		}
	}
}

// mayHoldLogin reports whether a text has the form of a DSN or a command with a password, whatever the password is.
func mayHoldLogin(text string) bool {
	for line := range strings.Lines(text) {
		matches := func(form loginForm) bool { return strings.Contains(line, form.clue) && form.pattern.MatchString(line) }
		if strings.ContainsAny(line, "@;-") && (slices.ContainsFunc(dsns, matches) || slices.ContainsFunc(passwordFlags, matches)) {
			return true
		}
	}
	return false
}

func (t looseText) dsns(text string) {
	for _, dsn := range dsns {
		if strings.Contains(text, dsn.clue) {
			t.addPasswords(dsn.pattern, text, databasePassword)
		}
	}
}

func (t looseText) commands(text string) {
	text = strings.ReplaceAll(text, "\\\n", " ")
	for _, flag := range passwordFlags {
		if strings.Contains(text, flag.clue) {
			t.addPasswords(flag.pattern, text, anyPassword)
		}
	}
	if containsAny(text, "uthorization", "UTHORIZATION") {
		for _, match := range authorization.FindAllStringSubmatch(text, -1) {
			if looksGenerated("", match[1], token) {
				t.add("token", match[1], apiToken)
			}
		}
	}
	for line := range strings.Lines(text) {
		if !strings.Contains(line, " -") || !hasNameClue(line) {
			continue
		}
		for _, match := range flagWithValue.FindAllStringSubmatch(line, -1) {
			t.addGenerated(match[1], strings.Trim(match[2], `"'`))
		}
	}
}

// assignments finds NAME=value, and Name:value as in a header.
func (t looseText) assignments(text string) {
	for at := 1; at < len(text); at++ {
		if text[at] != '=' && text[at] != ':' {
			continue
		}
		name, before := nameBefore(text[:at])
		// A name after a colon or a slash is part of an ARN or a path.
		if name == "" || strings.IndexByte("{$:/", before) >= 0 || !hasNameClue(name) {
			continue
		}
		rest := text[at+1 : min(len(text), at+longestValue)]
		if text[at] == ':' || text[at-1] == ' ' {
			rest = strings.TrimLeft(rest, " \t")
		}
		value, _, _ := valueAfter(rest, before)
		t.addGenerated(name, value)
	}
}

// longestValue bounds the look at one assignment, so that a text of nothing but assignments stays linear.
const longestValue = 4096

// iamAction is an action such as eks-auth:AssumeRoleForPodIdentity, which has the form of a name and its value.
var iamAction = regexp.MustCompile(`^[a-z][a-z0-9-]*:(?:Assume|Create|Delete|Describe|Get|List|Put|Update)[A-Z][A-Za-z0-9]+$`)

func (t looseText) addGenerated(name, value string) {
	if iamAction.MatchString(name + ":" + value) {
		return
	}
	nameHint := t.looseHint(name)
	if secret := generatedPart(name, value, nameHint); secret != "" && !code.MatchString(value) {
		t.add(name, secret, kindOf("", name, nameHint))
	}
}

func hasNameClue(text string) bool { return containsAny(strings.ToLower(text), nameClues...) }

// overlaps reports whether a value is, holds or is part of one of the latest hits.
func overlaps(found []Hit, value string) bool {
	// The latest are enough, and a text with very many secrets stays linear.
	const recent = 64
	return slices.ContainsFunc(found[max(0, len(found)-recent):], func(f Hit) bool {
		known := f.Value.Reveal()
		return strings.Contains(value, known) || strings.Contains(known, value) && len(value) >= shortest || known == unescape(value)
	})
}

// keepLoose adds the loose hits of an attribute to the others, once it has been searched.
func (s *Searcher) keepLoose() {
	for _, f := range s.loose {
		f.Loose = true
		s.found = append(s.found, f)
	}
	s.loose = s.loose[:0]
}
