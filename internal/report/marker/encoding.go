package marker

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"

	"github.com/takeover/takeover/internal/text/textfile"
)

// decode returns a file's text, and the function that turns text back into
// bytes of the same encoding. Code pages pass through both untouched.
func decode(data []byte) (string, func(string) []byte, error) {
	encode := func(text string) []byte { return []byte(text) }
	switch {
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		encode = func(text string) []byte { return []byte("\uFEFF" + text) }
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		encode = utf16Encoder(binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		encode = utf16Encoder(binary.BigEndian)
	}
	text := string(textfile.Decode(data))
	if strings.Contains(text, "\x00") || !bytes.Equal(encode(text), data) {
		return "", nil, errors.New("it is not text in an encoding that can be kept; save it as UTF-8, or move it away")
	}
	return text, encode, nil
}

func utf16Encoder(order binary.AppendByteOrder) func(string) []byte {
	return func(text string) []byte {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
			data = order.AppendUint16(data, unit)
		}
		return data
	}
}

// lineEnding returns the ending that most of the text's lines have.
func lineEnding(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}
