package decision

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/takeover/takeover/internal/code/config"
)

const longestReason = 1000

// Reason returns a reason on one line, as a comment needs it, or an error if it is empty, too long or not text.
func Reason(text string) (string, error) {
	text = strings.Join(strings.Fields(text), " ")
	switch {
	case text == "":
		return "", errors.New("a decision needs a reason, for whoever reads it next")
	case utf8.RuneCountInString(text) > longestReason:
		return "", fmt.Errorf("the reason has over %d characters: shorten it, and link to the rest", longestReason)
	case !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }):
		return "", errors.New("the reason holds characters that are not text: type it again")
	}
	return text, nil
}

// CheckUntil refuses what is not a date after today.
func CheckUntil(until string, today time.Time) error {
	if _, err := time.Parse(time.DateOnly, until); err != nil {
		return fmt.Errorf("a deferral needs its last day, written as in %s", today.AddDate(0, 1, 0).Format(time.DateOnly))
	}
	if until <= today.Format(time.DateOnly) {
		return fmt.Errorf("%s is not in the future: a deferral must end after today", until)
	}
	return nil
}

var resourceName = regexp.MustCompile(`^(aws_[a-z0-9_*]+)[.:](.+)$`)

// ParseManual reads TYPE.ID or TYPE:ID. Unless literal is set, a * makes it a pattern.
func ParseManual(name string, literal bool) (config.Manual, bool) {
	parts := resourceName.FindStringSubmatch(name)
	if parts == nil || (literal && strings.Contains(parts[1], "*")) {
		return config.Manual{}, false
	}
	return config.Manual{Type: parts[1], ID: parts[2], Pattern: !literal && strings.Contains(name, "*")}, true
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
