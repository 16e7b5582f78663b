//go:build ignore

// Train writes bits.txt from the text on its standard input. The table was made from the comments of Go's
// standard library and of the AWS SDK's types, and from the names and summaries of Debian 12's packages:
//
//	go run train.go <text >bits.txt
package main

import (
	"bufio"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
)

const symbols = 27

// counts holds how often each symbol follows some others.
type counts [symbols]float64

// share returns the chance of a symbol. Where there are few counts, it leans on the chance after fewer symbols.
func (c *counts) share(symbol int, fallback float64) float64 {
	const doubt = 20
	total := 0.0
	for _, n := range c {
		total += n
	}
	return (c[symbol] + doubt*fallback) / (total + doubt)
}

func main() {
	word, seen := regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+\b`), map[string]int{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		for _, found := range word.FindAllString(lines.Text(), -1) {
			seen[strings.ToLower(found)]++
		}
	}
	var alone counts
	var afterOne [symbols]counts
	var afterTwo [symbols][symbols]counts
	for text, times := range seen {
		// A word that is seen once may be part of a hash, and the commonest must not drown the rest.
		weight := math.Log2(float64(times))
		first, second := 0, 0
		for _, letter := range text + "`" { // The backtick comes just before a.
			next := int(letter - '`')
			alone[next] += weight
			afterOne[second][next] += weight
			afterTwo[first][second][next] += weight
			first, second = second, next
		}
	}
	var out []byte
	for first := range symbols {
		for second := range symbols {
			for next := range symbols {
				chance := afterTwo[first][second].share(next, afterOne[second].share(next, alone.share(next, 1.0/symbols)))
				out = strconv.AppendInt(out, int64(min(math.Round(-math.Log2(chance)), 20)), 36)
			}
			out = append(out, '\n')
		}
	}
	os.Stdout.Write(out)
}
