// Package wildcard narrows many patterns down to the few that a text could match.
package wildcard

import "slices"

// Index stores each pattern under a piece of text that all its matches contain.
// The zero value is empty. Once it is filled, it is safe for concurrent use.
type Index struct {
	byPiece map[string][]int
	// lengths are those of the pieces.
	lengths []int
}

// maxPiece bounds the look-ups for each byte of a text.
const maxPiece = 64

// Add stores a pattern's number, given the literal pieces between its wildcards.
func (x *Index) Add(number int, pieces []string) {
	if x.byPiece == nil {
		x.byPiece = map[string][]int{}
	}
	// Choose the piece that the fewest patterns share, and among those the longest.
	best := ""
	for _, piece := range pieces {
		piece = piece[max(0, len(piece)-maxPiece):]
		shared, bestShared := len(x.byPiece[piece]), len(x.byPiece[best])
		if piece != "" && (best == "" || shared < bestShared || shared == bestShared && len(piece) > len(best)) {
			best = piece
		}
	}
	x.byPiece[best] = append(x.byPiece[best], number)
	if !slices.Contains(x.lengths, len(best)) {
		x.lengths = append(x.lengths, len(best))
	}
}

// Candidates returns, in ascending order, the numbers of the patterns that a text could match.
func (x *Index) Candidates(text string) []int {
	numbers := slices.Clone(x.byPiece[""])
	for _, length := range x.lengths {
		for start := 0; length > 0 && start+length <= len(text); start++ {
			numbers = append(numbers, x.byPiece[text[start:start+length]]...)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
