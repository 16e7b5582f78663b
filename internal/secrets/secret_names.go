package secrets

import (
	"regexp"
	"strings"
)

// These rules ask less of a name than those of the rotation list, since a value that is withheld is no finding.

var (
	// secretWord finds a word for a secret in a name in snake case.
	secretWord = regexp.MustCompile(`pass(?:word|wd|phrase|code)|secret|token(?:s|\d|_|$)|credential|` +
		`(?:^|_)(?:pass|pwd?|pin|creds?|psk|pat|salt|pepper|otp|totp|hmac|signature|sig|cookie|bearer|authorization|` +
		`origin_verify)\d*(?:_|$)|` +
		`(?:db|root|admin|user|require|store|key|smtp|mail|ssh|ftp|sql)(?:pass|pwd?)(?:_|$)|(?:^|_|master)auth$|` +
		`(?:api|access|private|auth|signing|encryption|license|licence|master|app|activation)_?key|_keys?\d*$|` +
		`(?:jwt|session|webhook)_signing$|(?:snmp_|^r[ow])community6?$|mnemonic$`)
	// descriptiveSuffix ends a name that says something about a secret, or where it is kept.
	descriptiveSuffix = regexp.MustCompile(`(?:^|_)(?:ids?|kid|arns?|names?|username|refs?|from|param|parameter|ssm|paths?|files?|dir|` +
		`location|urls?|uri|endpoint|hosts?|port|domain|region|bucket|table|prefix|suffix|version|stage|policy|regex|pattern|` +
		`format|method|type|mode|algorithm|alg|encryption|plugin|provider|backend|source|store|manager|engine|driver|service|` +
		`length|size|count|limit|min|max|age|ttl|timeout|expiry|expires|expiration|lifetime|validity|duration|interval|in|` +
		`seconds|secs|ms|minutes|hours|days|rounds|enabled?|disabled?|required|optional|stdin|header|issuer|audience|scopes?|` +
		`description|image|rotation|authentication|sensitive|nullable|options|helpers?|process|command|secure|samesite)$`)
	// publicKey names a key that finds or sorts something, or one that is made to be published.
	publicKey = regexp.MustCompile(`(?:^|_)(?:public|pub|publishable|authorized|site|s3|object|kms|gpg|recv|host|cache|partition|` +
		`sort|hash|range|row|primary|foreign|idempotency|tag|state|file|search|project|feature|routing|parameter|metric|` +
		`message|log|group|lock|context|each|time|label|topology|route)_keys?$|` +
		`(?:creation|idempotency)_token$|^(?:no|ask|skip)_|^nopasswd$|^secrets_?manager$|` +
		`(?:^|_)(?:max|min|num)_(?:[a-z]+_)?tokens$`)
	collectionWord = regexp.MustCompile(`(?:pass(?:word|wd|phrase)s?|secrets?|tokens?|credentials?|creds|(?:api|access)_?keys?)$`)
)

// isSecretName reports whether a name says that its value is secret.
func isSecretName(name string) bool {
	if name == "PWD" || name == "OLDPWD" {
		return false
	}
	if name == "KEY" {
		return true
	}
	snake := snakeCase(name)
	return secretWord.MatchString(snake) && !descriptiveSuffix.MatchString(snake) && !publicKey.MatchString(snake)
}

// isCollection reports whether a secret's name, such as user_passwords, also speaks for the members of a map.
func isCollection(name string) bool { return collectionWord.MatchString(snakeCase(name)) }

// describesSecret reports whether a key in such a map describes a secret, as name and valueFrom do.
func describesSecret(name string) bool { return descriptiveSuffix.MatchString(snakeCase(name)) }

// notAValue is what stands under a secret's name without being the secret: a switch, or where the secret is kept.
var notAValue = regexp.MustCompile(`^(?:(?:Bearer|Basic|[Tt]oken) +)?(?:` + strings.Join([]string{
	`(?i:true|false|yes|no|on|off|null|none|nil|enabled|disabled|required|optional)|[01]|\*+|\(masked\)|` + regexp.QuoteMeta(mask),
	`(?:\$\$?\{[^{}]*\}|\$[A-Za-z_][A-Za-z_0-9]*|\$\d|\$env:\w+|%\w+%|[:/_-])+`,
	`\$\(.*|` + "`.*" + `|\$?\{\{.*|<%.*|%[sv]|<[\w -]+>|\$\$?\.[\w.\[\]]+|![A-Z]\w+ .*`,
	`arn:aws[\w-]*:\S+|(?:vault|ssm|secretsmanager|ref\+\w+|op|file|fileb|env):/*[\w/#.:-]+|alias/[\w/-]+`,
	`(?:var|local|data|module|each|self|dependency|os|process|method|context|stageVariables|(?:aws|random|tls|vault)_\w+)` +
		`\.(?:[\w.*-]|\[[^\]]*\])+`,
	`[\w.]+[(\[](?:[^"']|["'][A-Z_]+["'])*[)\]]`,
	`/run/secrets/[\w.-]+|[.~]?(?:/[\w.-]+)+\.(?:json|pem|key|txt|ya?ml|p12|jks)`,
}, "|") + `)$`)

func isReferenceOrSwitch(value string) bool {
	value = strings.TrimSpace(value)
	return value == "" || notAValue.MatchString(value)
}
