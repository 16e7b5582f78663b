package marker

import (
	"crypto/sha256"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/takeover/takeover/internal/report/markdown"
)

var hyphens = regexp.MustCompile(`--+`)

// fingerprint hashes a line without what editors and Markdown formatters change
// unasked: white space, escapes, the length of a table's rule, and the code
// page. An empty line gives 0. Stored files depend on every detail of this.
func fingerprint(line string) uint64 {
	if !utf8.ValidString(line) {
		line, _ = charmap.Windows1252.NewDecoder().String(line) // every byte decodes
	}
	line = strings.ReplaceAll(strings.Join(strings.Fields(line), ""), `\`, "")
	if line == "" {
		return 0
	}
	hash := sha256.Sum256([]byte(hyphens.ReplaceAllString(line, "-")))
	return binary.BigEndian.Uint64(hash[:])
}

// checksum is a plain sum so that [inserted] can subtract lines from it.
func checksum(lines []string) (sum uint64) {
	for _, line := range lines {
		sum += fingerprint(line)
	}
	return sum
}

// rescue returns the lines to put below a part whose old body was edited.
func rescue(old []string, sum uint64, fresh []string) []string {
	extra := checksum(old) - sum
	if extra == 0 {
		return nil
	}
	if from, to := inserted(old, extra); from < to {
		return slices.Concat([]string{"", "_Moved here by takeover from the generated part above:_", ""}, old[from:to])
	}
	// The old text is not on record, so keep every line that would otherwise vanish.
	left := map[uint64]int{}
	for _, line := range fresh {
		left[fingerprint(line)]++
	}
	var lines []string
	for _, line := range old {
		if id := fingerprint(line); id != 0 {
			if left[id]--; left[id] < 0 {
				lines = append(lines, line)
			}
		}
	}
	if lines == nil {
		return nil
	}
	const notice = "_The generated part above had been edited, so takeover kept these lines of it. Some may be its own, " +
		"and out of date: delete what you do not need._"
	return slices.Concat([]string{"", notice, ""}, markdown.Fence(lines))
}

// inserted finds the one run of lines whose fingerprints add up to extra. It is empty if there is none.
func inserted(lines []string, extra uint64) (from, to int) {
	starts := map[uint64]int{}
	var sum uint64
	for i, line := range lines {
		starts[sum] = i
		sum += fingerprint(line)
		if start, found := starts[sum-extra]; found {
			return start, i + 1
		}
	}
	return 0, 0
}
