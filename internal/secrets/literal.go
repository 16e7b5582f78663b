package secrets

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
)

// notLiteral values are written where a secret belongs, and are a placeholder, a ciphertext or the name of a secret.
var notLiteral = regexp.MustCompile(`^(?:ENC\[.*|AQ[IE]CA[\w+/=\s]{60,}|(?:vault|ssm|op|sops|secretsmanager|keybase|` +
	`ref\+\w+):.*|[a-z][a-z0-9_.-]*(?:/[a-z][a-z0-9_.-]*)+|` +
	`.*:(?:application|text|image)/.*|SECRET|PASSWORD|TOKEN|__\w+__|%\w+%|\.{3}|[A-Z]+(?:_[A-Z]+)+|` +
	`(?i:(?:[a-z]+[-_ ])*(?:your|my|some|example|sample|fake|mock|dummy|insert|enter|here|ignored?|unused|` +
	`changed?|replaced?)(?:[-_ ][a-z]+)*))$`)

// IsMadeUp reports whether a literal in code is a placeholder, an example, a ciphertext or the name of a secret.
func IsMadeUp(text string) bool {
	return placeholder.MatchString(text) || notLiteral.MatchString(text) || strings.Contains(text, "EXAMPLE")
}

// IsGenerated is false for words, even in base64.
func IsGenerated(text string) bool {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err == nil && words.Match(bytes.TrimSpace(decoded)) && !IsRandom(string(decoded)) {
		return false
	}
	return IsRandom(text) || byFormat(text) != nil
}

var nameCharacters = regexp.MustCompile(`^[\w./-]+$`)

// CouldBeName is true for a weak value, which a person may also have given to a directory or a bucket.
func CouldBeName(text string) bool {
	return nameCharacters.MatchString(text) && !IsRandom(text) && byFormat(text) == nil
}

// IsPlainName reports whether a text is a name made of plain words.
func IsPlainName(text string) bool { return words.MatchString(text) && CouldBeName(text) }

// HasOnlyNameCharacters is false for a URL or a sentence.
func HasOnlyNameCharacters(text string) bool { return nameCharacters.MatchString(text) }
