package secrets

import (
	"regexp"
	"strings"
)

// hint is what a name says of its value.
type hint int

const (
	neutral hint = iota
	// setting names hold ordinary configuration, such as a host or a user.
	setting
	// identifier names hold values that look random and are not secret.
	identifier
	// opaque names, such as VENDOR_KEY, hold a secret if the value is plainly generated.
	opaque
	// token names hold a secret, or else the name of one.
	token
	// password names hold a secret, however weak.
	password
)

// hints is tried in order on a name in snake case. The last words decide:
// db_password is a password, and password_length is not.
var hints = []struct {
	pattern *regexp.Regexp
	hint    hint
}{
	{regexp.MustCompile(`(^|_)(encrypted|hashed|public|publishable|checksum)_|` +
		`(^|_)(existing|image_pull|tls)_secret$|secret_keys_|(^|_)(creation|lock|update|change|client_request|` +
		`idempotency|verification|next|continuation)_token$`), identifier},
	{regexp.MustCompile(`(pass(word|wd|phrase)s?|(^|_)(pass|pwd|pw)|requirepass)(_?\d+|_(prod|production|staging|` +
		`dev|old|new|value|plain|plaintext))?$`), password},
	{regexp.MustCompile(`(secret|token|(api|access|secret|private|auth|signing|encryption|license|master|shared|app|` +
		`application|account|routing|integration|service|hmac|session|client|admin|write)_?key|` +
		`(^|_)(authorization|credentials?|psk|pat|secret_key_base|client_key_data|authkey))(_(value|string|pem|base64|b64|\d+))?$`), token},
	{regexp.MustCompile(`(^|_)(ids?|arns?|sid|uuid|hash|sha\d*|md5|digest|checksum|etag|fingerprint|thumbprint|` +
		`image|version|commit|revision|` +
		`cert|certificate|certificate_authority_data|ca|issuer|audience)$`), identifier},
	{regexp.MustCompile(`(name|(^|_)(names|user|login|email|owner|host|hosts|port|endpoint|address|domain|url|uri|` +
		`region|zone|bucket|identifier|prefix|path|` +
		`db|database|schema|engine|channel|type|mode|level|env|environment|stage|description|role|account|project|` +
		`namespace|scopes?|effect|action))$`), setting},
	{regexp.MustCompile(`(^|_)(site|s3|object|kms|ssh|gpg|recv|host|cache|partition|sort|hash|range|row|primary|` +
		`idempotency|tag|state|file|` +
		`encoded|search|project|instrumentation)_key$`), identifier},
	{regexp.MustCompile(`_key$|(^|_)auth$|origin_verify$`), opaque},
}

func hintOf(name string) hint {
	if name == "PWD" || name == "OLDPWD" || name == "NOPASSWD" {
		return setting
	}
	name = snakeCase(name)
	for _, h := range hints {
		if h.pattern.MatchString(name) {
			return h.hint
		}
	}
	return neutral
}

// snakeCase spells dbPassword, DB-PASSWORD and /db/password alike.
func snakeCase(name string) string {
	words := make([]byte, 0, len(name)+4)
	for i := range len(name) {
		switch class := classOf(name[i]); {
		case class == other:
			words = append(words, '_')
		case class == upper && i > 0 && classOf(name[i-1]) == lower:
			words = append(words, '_', name[i])
		default:
			words = append(words, name[i])
		}
	}
	return strings.ToLower(strings.Trim(string(words), "_"))
}

// shortestSuspect is the length from which a value under a name such as VENDOR_KEY is better not shown.
const shortestSuspect = 12

// Suspect reports whether a value may be a key that is too short to report as a secret, and yet should not be shown.
func Suspect(name, text string) bool {
	return len(text) >= shortestSuspect && strings.ContainsAny(text, "0123456789") && !strings.ContainsAny(text, " :./") &&
		hintOf(name) == opaque && !words.MatchString(text) && !resourceName.MatchString(text)
}

// naming matches the arguments that give names, beyond those that hintOf takes for settings.
var naming = regexp.MustCompile(`(?:^|_)(?:for_each|tags|labels|profile|table|cluster|service|app|application|` +
	`workspaces?|environments|buckets|users|source|function|queue|topic|family|alias)$`)

// GivesName reports whether an argument, key or variable holds the name of something.
func GivesName(argument string) bool {
	nameHint := hintOf(argument)
	return nameHint == setting || nameHint < opaque && naming.MatchString(snakeCase(argument))
}

// NamesPassword reports whether a name says that its value is a password.
func NamesPassword(name string) bool { return hintOf(name) == password }
