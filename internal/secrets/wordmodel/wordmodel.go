// Package wordmodel measures how unlike a word a run of letters is.
package wordmodel

import _ "embed" // for the table

// symbols are the edge of a word, and the letters a to z.
const symbols = 27

// table has a line for each pair of symbols, and on it a character for each symbol that may follow:
// the bits that it costs there, as a digit in base 36. train.go writes it.
//
//go:embed bits.txt
var table string

// Bits returns what it costs to spell a run of ASCII letters, of either case, as a word.
// A word of English or of computing costs about 4 bits a letter, and random letters about 8.
func Bits(letters string) (bits int) {
	// A line ends in "\n", or in "\r\n" if git has converted the file.
	width := len(table) / (symbols * symbols)
	first, second := 0, 0
	for i := 0; i <= len(letters); i++ {
		next := 0
		if i < len(letters) {
			next = int(letters[i]|0x20-'a') + 1
		}
		if digit := table[(first*symbols+second)*width+next]; digit <= '9' {
			bits += int(digit - '0')
		} else {
			bits += int(digit-'a') + 10
		}
		first, second = second, next
	}
	return bits
}
