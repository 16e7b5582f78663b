package tfstate

import (
	"fmt"
	"io"
	"strings"
	"unsafe"
)

// Source is the exact bytes that a state was parsed from. It cannot be printed or marshalled.
type Source struct{ text string }

// Format hides the content, as [Value.Format] does.
func (Source) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte("(source)")) }

// Reader reads the bytes from their start.
func (s Source) Reader() io.Reader { return strings.NewReader(s.text) }

// share returns bytes that nothing will change as a string. A copy would double what a large state costs.
func share(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
