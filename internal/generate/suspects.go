package generate

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The secret rules avoid false alarms, since each is a finding. Here a miss costs more: it is committed.

var (
	longWordPattern = regexp.MustCompile(`[A-Za-z0-9]{20,}`)
	// harmlessPattern fits the names of values that look generated and are no secret.
	harmlessPattern = regexp.MustCompile(`(?i)((^|[_.-])(ids?|arns?|sha\d*|hash|digest|checksum|commit|revision|version|image|bucket|table|queue|host|name)$|public|certificate)`)
)

// looksGenerated is true for a text with a long run of mixed letters and digits, unless it names a resource.
func looksGenerated(text string) bool {
	return !isDistinctive(text) && slices.ContainsFunc(longWordPattern.FindAllString(text, -1), func(word string) bool {
		changes := 0
		for i := 1; i < len(word); i++ {
			if unicode.IsDigit(rune(word[i])) != unicode.IsDigit(rune(word[i-1])) {
				changes++
			}
		}
		return changes >= 4
	})
}

// isSuspect is true for a generated text where people put credentials: in an environment, or in the URL of a hook.
// The key is the text's own, within a map.
func isSuspect(path, key, text string) bool {
	isHook := strings.HasSuffix(path, "endpoint") && strings.HasPrefix(text, "http")
	if isHook {
		_, text, _ = strings.Cut(strings.Replace(text, "://", "", 1), "/")
	}
	return (isHook || strings.HasSuffix(path, "variables") && !harmlessPattern.MatchString(key)) && looksGenerated(text)
}

// isBinary is true where the provider has forced bytes, such as gzipped user data, into a string.
func isBinary(text string) bool {
	return strings.ContainsRune(text, unicode.ReplacementChar) && strings.ContainsRune(text, 0)
}

// watch remembers free text that is written although it could be a secret that no rule knows.
func (w *writer) watch(path, text string) {
	isFreeText := path == "container_definitions" || strings.HasSuffix(path, "user_data") || path == "value" || strings.HasSuffix(path, ".value")
	if isFreeText && !strings.Contains(text, "sha256:") && looksGenerated(text) && !slices.Contains(w.doubtful, path) {
		w.doubtful = append(w.doubtful, path)
	}
}
