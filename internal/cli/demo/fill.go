package demo

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"
	"unicode"
)

// A placeholder is one of these, and a name stands for the same value in every file:
//
//	{{key-id NAME}}   an access key's ID
//	{{secret NAME}}   a secret access key, password or token
//	{{ago DAYS}}      a time that many days ago, as in XML
//	{{http-ago DAYS}} the same, as in a header
var placeholder = regexp.MustCompile(`\{\{(\S*) ?(.*?)\}\}`)

// values fills placeholders, so that the binary holds no credential and no date that ages.
type values struct {
	now             time.Time
	keyIDs, secrets map[string]string
}

func newValues(now time.Time) *values {
	return &values{now: now, keyIDs: map[string]string{}, secrets: map[string]string{}}
}

func (v *values) fill(text []byte) (filled []byte, err error) {
	filled = placeholder.ReplaceAllFunc(text, func(match []byte) []byte {
		parts := placeholder.FindSubmatch(match)
		value, ok := v.value(string(parts[1]), string(parts[2]))
		if !ok {
			err = errors.Join(err, fmt.Errorf("%s is not a placeholder", match))
		}
		return []byte(value)
	})
	return filled, err
}

func (v *values) value(kind, argument string) (string, bool) {
	days, notNumber := strconv.Atoi(argument)
	switch kind {
	case "key-id":
		return remember(v.keyIDs, argument, "AKIA"+rand.Text()[:16]), true
	case "secret":
		return remember(v.secrets, argument, newSecret()), true
	case "ago":
		return daysBefore(v.now, days).Format(time.RFC3339), notNumber == nil
	case "http-ago":
		return daysBefore(v.now, days).Format(http.TimeFormat), notNumber == nil
	}
	return "", false
}

func remember(known map[string]string, name, fresh string) string {
	if known[name] == "" {
		known[name] = fresh
	}
	return known[name]
}

// newSecret has the 40 characters of a secret access key: only letters and digits, which suit a password too.
func newSecret() string {
	mixed := []byte(rand.Text() + rand.Text())[:40]
	for i := 0; i < len(mixed); i += 2 {
		mixed[i] = byte(unicode.ToLower(rune(mixed[i])))
	}
	return string(mixed)
}

func daysBefore(now time.Time, days int) time.Time { return now.UTC().AddDate(0, 0, -days) }
