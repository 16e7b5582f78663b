package tfstate

import "strings"

// WithoutKeys returns the address of an instance's block. A key may hold dots, brackets and quotes.
func WithoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	var kept []byte
	var inKey, inText bool
	for i := 0; i < len(address); i++ {
		switch c := address[i]; {
		case inText && c == '\\':
			i++
		case c == '"':
			inText = !inText
		case inText:
		case c == '[' || c == ']':
			inKey = c == '['
		case !inKey:
			kept = append(kept, c)
		}
	}
	return string(kept)
}
