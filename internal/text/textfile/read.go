// Package textfile reads files as people save them, and writes files whole or not at all.
package textfile

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/takeover/takeover/internal/text/phrase"
)

// ErrNotRegular is returned for a directory, pipe or device, which could block a reader forever.
var ErrNotRegular = phrase.New("file.not-regular", "not a regular file")

// TooLargeError is returned for input past its limit.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string { return e.Phrase().String() }

// Phrase returns the error as a gap's reason.
func (e *TooLargeError) Phrase() phrase.Phrase {
	return phrase.New("file.too-large", "larger than the limit of %d MiB", e.Limit>>20)
}

// Read returns a file of at most limit bytes as UTF-8.
func Read(path string, limit int64) ([]byte, error) {
	data, err := ReadRaw(path, limit)
	return Decode(data), err
}

// ReadRaw returns a file of at most limit bytes, undecoded. An empty file gives an empty slice, not nil.
func ReadRaw(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, ErrNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file, info.Size(), limit)
}

// ReadAll reads at most limit bytes, undecoded. A known size saves the buffer
// from growing and lets oversized input be refused unread; pass 0 otherwise.
func ReadAll(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, &TooLargeError{limit}
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(buffer.Len()) > limit {
		return nil, &TooLargeError{limit}
	}
	return buffer.Bytes(), nil
}

// Decode converts text with a UTF-8 or UTF-16 byte order mark to plain UTF-8.
// Anything else is returned as it is, without a copy.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xEF {
		return data
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return data
	}
	return decoded
}
