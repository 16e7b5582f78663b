package secrets

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	// maxUnpacked bounds what one gzipped value may unpack to, and maxUnpackedInState all of a state's.
	maxUnpacked        = 4 << 20
	maxUnpackedInState = 64 << 20
	// probe is how many characters are decoded to tell whether the rest is worth it.
	probe = 16
)

const gzipMagic = "\x1f\x8b\x08"

// decode returns the text that base64 holds, gzipped or not. Random bytes are not text, so keys and hashes stay as they are.
func (s *Searcher) decode(text string) (string, bool) {
	var head [probe]byte
	if len(text) < probe || !isBase64(text[:probe]) {
		return "", false
	}
	n, _ := base64.RawStdEncoding.Decode(head[:], []byte(strings.TrimRight(text[:probe], "=")))
	if !bytes.HasPrefix(head[:n], []byte(gzipMagic)) && hasControls(head[:n]) {
		return "", false
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		return "", false
	}
	if bytes.HasPrefix(data, []byte(gzipMagic)) {
		data = s.gunzip(data)
		return string(data), len(data) > 0 && !bytes.Contains(data, []byte{0})
	}
	return string(data), utf8.Valid(data) && !hasControls(data)
}

// gunzip returns as much as unpacks, since a damaged stream still gives away its start.
func (s *Searcher) gunzip(packed []byte) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	limit := max(0, min(maxUnpacked, maxUnpackedInState-s.unpacked))
	data, _ := io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	s.unpacked += len(data)
	if len(data) > limit {
		s.tooDeep = true
	}
	return data
}

func isBase64(text string) bool {
	for i := range len(text) {
		if c := text[i]; classOf(c) == other && c != '+' && c != '/' && c != '=' {
			return false
		}
	}
	return true
}

func hasControls(data []byte) bool {
	for _, c := range data {
		if c < ' ' && c != '\n' && c != '\r' && c != '\t' || c == 0x7f {
			return true
		}
	}
	return false
}

// blobs searches the base64 within a text, as in a script that pipes a file through base64 -d, or a MIME part.
func (s *Searcher) blobs(text string, around valueContext) {
	const shortestBlob = 24
	around.name, around.level, around.lastResort = "", unknown, false
	for start := 0; start < len(text); start++ {
		end := start
		for line := start; end < len(text) && text[end] != '='; end++ {
			width := len(strings.TrimSuffix(text[line:end], "\r"))
			isLineEnd := text[end] == '\n' || text[end] == '\r'
			if isLineEnd && (width == 64 || width == 76) { // PEM and MIME wrap at these widths.
				if text[end] == '\n' {
					line = end + 1
				}
			} else if !isBase64(text[end : end+1]) {
				break
			}
		}
		if end-start >= shortestBlob && end-start < len(strings.TrimRight(text, "=")) {
			if plain, ok := s.decode(text[start:end]); ok {
				s.decoded(plain, around)
			}
		}
		start = end
	}
}

// decoded searches what was unpacked from the current place. It bounds the layers, as a stream can unpack to itself.
func (s *Searcher) decoded(plain string, around valueContext) {
	const maxLayers = 8
	around.layers++
	if around.layers > maxLayers {
		s.tooDeep = true
		return
	}
	around.encoded, around.marks = true, nil
	s.text(plain, around)
}
