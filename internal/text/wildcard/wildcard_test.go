package wildcard_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/text/wildcard"
)

func TestEveryMatchIsACandidate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		text := make([]byte, random.IntN(7))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	var index wildcard.Index
	patterns := make([]string, 300)
	for i := range patterns {
		patterns[i] = word("abc*")
		index.Add(i, strings.Split(patterns[i], "*"))
	}
	for range 300 {
		text := word("abc")
		candidates := index.Candidates(text)
		for i, pattern := range patterns {
			if matches, _ := path.Match(pattern, text); matches && !slices.Contains(candidates, i) {
				t.Fatalf("%q matches %q, which is no candidate", text, pattern)
			}
		}
	}
}

func TestPatternsThatShareAPieceAreToldApart(t *testing.T) {
	var index wildcard.Index
	for i := range 1000 {
		index.Add(i, []string{"aws_s3_bucket.", fmt.Sprintf("-%d-", i)})
	}
	if got := index.Candidates("aws_s3_bucket.logs-77-a"); !slices.Equal(got, []int{0, 77}) {
		t.Errorf("got %v", got)
	}
}
