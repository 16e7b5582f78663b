package secrets

import (
	"iter"
	"regexp"
	"strings"

	"github.com/takeover/takeover/internal/secrets/wordmodel"
)

// A text is plain if it takes few bits to spell as words and numbers. TestPlainText and
// TestGeneratedValuesAreWithheld show what these figures let through.
const (
	// bitsPerLetter is what a character of a plain run may cost, and freeBits what a whole token may cost besides.
	bitsPerLetter = 4
	freeBits      = 20
	// freeBitsAlone is freeBits for a value that is one token, as a password would be.
	freeBitsAlone = 15
	// oddNameBits is what is forgiven of each run in one case when the runs of a token are added up.
	oddNameBits = 11
	// wordBits is what a run may cost besides, if it is to count as a word whatever stands around it.
	wordBits = 4
	// pieceBits is the cost of a change between letters and digits, or of a new word in camel case.
	pieceBits = 3
	// signBits is the cost of a sign that passwords have between their letters, and names have not.
	signBits = 6
	// longestNumber is that of a time in milliseconds.
	longestNumber = 13
	// longestShort is the length of a run that is too short to be a secret by itself.
	longestShort = 5
	// longestWord is the length above which a run in one case must be spelled like words throughout.
	longestWord = 15
)

// tokens yields the parts of a line between spaces, quotes and escaped line ends.
func tokens(line string) iter.Seq[span] {
	return func(yield func(span) bool) {
		start := 0
		for at := 0; at <= len(line); at++ {
			isEscape := at+1 < len(line) && line[at] == '\\' && strings.IndexByte(`nrt"`, line[at+1]) >= 0
			if at < len(line) && !isEscape && strings.IndexByte(" \t\r\n\"'`", line[at]) < 0 {
				continue
			}
			if at > start && !yield(span{start, at}) {
				return
			}
			if isEscape {
				at++
			}
			start = at + 1
		}
	}
}

// runs yields the runs of ASCII letters and digits in a token. An escape of a URL, such as %20, is a sign.
func runs(line string, token span) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := token.start; at < token.end; at++ {
			if line[at] == '%' && urlEscape.MatchString(line[at:min(token.end, at+3)]) {
				at += 2
				continue
			}
			start := at
			for at < token.end && classOf(line[at]) != other {
				at++
			}
			if at > start {
				if !yield(span{start, at}) {
					return
				}
				at--
			}
		}
	}
}

var urlEscape = regexp.MustCompile(`^%(?:2[0-9A-F]|3[A-F]|40)`)

// excess returns the bits that a run costs beyond its allowance.
func excess(run string) int {
	bits := -pieceBits
	for start := 0; start < len(run); {
		end := pieceEnd(run, start)
		switch piece := run[start:end]; {
		case classOf(piece[0]) != digit:
			bits += pieceBits + wordmodel.Bits(piece)
		case len(piece) > longestNumber:
			bits += 8 * len(piece)
		default:
			bits += pieceBits + bitsPerLetter*len(piece)
		}
		start = end
	}
	return bits - bitsPerLetter*len(run)
}

// pieceEnd returns the end of the number or the word at start. In HTTPServer, the first word ends before the S.
func pieceEnd(run string, start int) int {
	end := start + 1
	if end < len(run) && classOf(run[start]) == upper && classOf(run[end]) == lower {
		end++
	}
	class := classOf(run[end-1])
	for end < len(run) && classOf(run[end]) == class {
		end++
	}
	if class == upper && end+1 < len(run) && classOf(run[end]) == lower && classOf(run[end+1]) == lower && end-start > 1 {
		end--
	}
	return end
}

// isWord reports whether a run is surely a word, or several in camel case.
func isWord(line string, run span) bool {
	text := line[run.start:run.end]
	if len(text) < 3 || strings.ContainsAny(text, "0123456789") || excess(text) > wordBits || weakPassword.MatchString(text) {
		return false
	}
	// A few letters between the signs of a password may spell a word by chance.
	isSign := func(at int) bool {
		return at >= 0 && at < len(line) && strings.IndexByte("!#%^*+~<>[]{}$", line[at]) >= 0
	}
	return len(text) > 4 || pieceEnd(text, 0) == len(text) && !isSign(run.start-1) && !isSign(run.end)
}

// weakPassword fits what people choose when they are asked for a digit and a sign, and the commonest passwords.
var weakPassword = regexp.MustCompile(`^(?:[A-Za-z]{4,}\d+[!#$*]+|[A-Z][a-z]{3,}[@#!]?(?:19|20)\d\d|[A-Za-z]{3,}[@#!]?123\d*[!#$*]*|` +
	`[A-Z][a-z]{6,}\d{3,6}|[A-Z][a-z]{9,}\d+|` +
	`(?i:\w*p[a@4][s$5]{2}w0rd\S*|p[@4][s$5]{2}word\S*|(?:password|secret)\d{2,}|hunter2|letmein\d*|qwerty\w*|(?:my|` +
	`super|top)secret\w*|s3cr[e3]t\S*)|` +
	`\d{4,}(?:-\d{4,}){3,})$`)

// isPlain reports whether some runs, with the signs between them and up to end, are too ordinary to be a secret.
func isPlain(line string, stretch []span, end int) bool {
	start, last := stretch[0].start, stretch[len(stretch)-1].end
	if weakPassword.MatchString(strings.TrimRight(line[start:end], ".,;:)/")) {
		return false
	}
	if last-start <= longestShort {
		return true
	}
	text, allowed := line[start:last], freeBits
	if len(text) == len(strings.TrimSpace(line)) {
		allowed = freeBitsAlone
	}
	total, mixed := 0, mixesCases(text)
	for i, run := range stretch {
		text := line[run.start:run.end]
		bits := excess(text)
		isLong := len(text) > longestWord && !mixesCases(text)
		if len(text) > longestShort && (bits > allowed || isHex(text)) || isLong && bits > 2*wordBits {
			return false
		}
		signs := ""
		if i > 0 {
			signs = line[stretch[i-1].end:run.start]
		}
		// Names are full of odd runs in one case, as in el7.x86_64, and so are variables and formats, as in $TMPDIR and %Y.
		switch isNamed := strings.Trim(signs, "-_./:,") == "" || isVariable.MatchString(signs); {
		case !mixesCases(text) && (isNamed || !mixed):
			bits -= oddNameBits
		case !isNamed:
			bits += signBits
		}
		total += max(bits, 0)
	}
	return total <= allowed
}

var isVariable = regexp.MustCompile(`^[-_./:=}]*(?:\$\{?|%)$`)

func mixesCases(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

// isHex reports whether a run is a number in base 16 with both digits and letters.
func isHex(run string) bool {
	return strings.Trim(run, "0123456789abcdefABCDEF") == "" && strings.ContainsAny(run, "0123456789") &&
		strings.Trim(run, "0123456789") != ""
}
