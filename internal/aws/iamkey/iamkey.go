// Package iamkey holds what IAM says of access keys as plain values, so that
// judges can use them without importing a service client.
package iamkey

import (
	"regexp"
	"strings"
	"time"

	"github.com/takeover/takeover/pkg/result"
)

// Listing is the access keys of one account's IAM users. The zero Listing means that IAM was not read.
type Listing struct {
	Account string
	// Complete means that every user's keys were listed, so that a key of one
	// of the account's users that is not in Keys does not exist.
	Complete bool
	Keys     []Key
	Gaps     []result.Gap
}

// Key is one access key, without its secret.
type Key struct {
	ID, User string
	Active   bool
	Created  time.Time
	// LastUsed is zero if the key was never used, or if LastUseUnknown is set.
	LastUsed       time.Time
	LastUseUnknown bool
}

// Abbreviate returns the last four characters of a key's ID after an
// ellipsis: enough to pick out one of a user's two keys.
func Abbreviate(id string) string { return "…" + id[max(len(id)-4, 0):] }

// idLength is that of every access key's ID.
const idLength = 20

var inText = regexp.MustCompile(`A[KS]IA[A-Z0-9]{16,}`)

// Shorten abbreviates each access key's ID in a text that may be committed, where secret scanners refuse a whole one.
func Shorten(text string) string { return Replace(text, Abbreviate) }

// InText reports whether a text holds a whole access key ID.
func InText(text string) bool { return Shorten(text) != text }

// Replace replaces each access key's ID in a text.
func Replace(text string, with func(id string) string) string {
	if !strings.Contains(text, "AKIA") && !strings.Contains(text, "ASIA") {
		return text
	}
	return inText.ReplaceAllStringFunc(text, func(id string) string {
		if len(id) != idLength {
			return id
		}
		return with(id)
	})
}
