// Package driftignore reads driftctl's .driftignore, and applies it to an inventory.
package driftignore

import (
	"bytes"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/takeover/takeover/internal/text/wildcard"
)

const (
	// Name is the file's name in a repository.
	Name = ".driftignore"
	// MaxSize is the size of the largest file that is read.
	MaxSize = 32 << 20
)

// File is a parsed ignore file.
type File struct {
	// Conflicted is set if the file has the markers of a merge that was not finished.
	Conflicted bool

	name  string
	lines []line
	// malformed holds the numbers of the lines that are no pattern.
	malformed []int
	// literal holds the patterns without a wildcard by their text.
	literal map[string][]pattern
	// wild holds the others, which candidates numbers.
	wild       []pattern
	candidates wildcard.Index
	// usedElsewhere is set by [File.UsedBy], for each line.
	usedElsewhere []use
}

type line struct {
	number int
	// keep is set by a leading "!".
	keep    bool
	comment string
	// kind is the pattern up to its first dot.
	kind string
}

// pattern is a line's text, or a stem: the part before one of its later dots,
// which names a resource if the line names a field.
type pattern struct {
	line int
	glob string
	stem bool
	// kind is its type, and is empty where that has a wildcard too.
	kind string
}

// Parse reads a file's text, which is taken as Windows-1252 if it is not UTF-8.
// The name is how reasons and warnings cite the file.
func Parse(name string, text []byte) *File {
	// Zeros are what is left of UTF-16 without a byte order mark.
	text = bytes.ReplaceAll(text, []byte{0}, nil)
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	f := &File{name: name, literal: map[string][]pattern{}}
	for i, raw := range strings.Split(plain.Replace(string(text)), "\n") {
		if conflictMarker.MatchString(raw) {
			f.Conflicted = true
			continue
		}
		f.add(i+1, raw)
	}
	return f
}

var conflictMarker = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})( |$)`)

var plain = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\x1a", "")

// maxStems bounds the work that a line of many dots can cause.
const maxStems = 8

func (f *File) add(number int, raw string) {
	text, comment := cutComment(strings.TrimLeftFunc(raw, unicode.IsSpace))
	if text == "" {
		return
	}
	text, keep := strings.CutPrefix(text, "!")
	if _, err := path.Match(flat(text), ""); err != nil || text == "" {
		f.malformed = append(f.malformed, number)
		return
	}
	kind, _, _ := strings.Cut(text, ".")
	f.lines = append(f.lines, line{number, keep, comment, kind})
	f.index(text, false)
	for i, stems := len(kind)+1, 0; i < len(text) && stems < maxStems; i++ {
		switch text[i] {
		case '\\':
			i++
		case '.':
			f.index(text[:i], true)
			stems++
		}
	}
}

func (f *File) index(text string, stem bool) {
	p := pattern{line: len(f.lines) - 1, stem: stem}
	plain := pieces(text)
	if len(plain) == 1 {
		f.literal[plain[0]] = append(f.literal[plain[0]], p)
		return
	}
	p.glob = flat(text)
	if kind := f.lines[p.line].kind; !strings.ContainsAny(kind, `*?[\`) {
		p.kind = kind
	}
	f.candidates.Add(len(f.wild), plain)
	f.wild = append(f.wild, p)
}

// pieces returns the plain texts between a pattern's wildcards.
func pieces(text string) (all []string) {
	var piece []byte
	inClass := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			if i++; !inClass {
				piece = append(piece, text[i])
			}
		case inClass:
			inClass = c != ']'
		case c == '*', c == '?', c == '[':
			all, piece, inClass = append(all, string(piece)), nil, c == '['
		default:
			piece = append(piece, c)
		}
	}
	return append(all, string(piece))
}

// cutComment splits a line at a # that starts it or follows a space, and drops the unescaped spaces before that.
func cutComment(raw string) (text, comment string) {
	end, escaped := 0, false
	for i, r := range raw {
		switch {
		case escaped:
			escaped = false
		case r == '#' && (i == 0 || end < i):
			return raw[:end], strings.TrimSpace(raw[i+1:])
		case unicode.IsSpace(r):
			continue
		default:
			escaped = r == '\\'
		}
		end = i + utf8.RuneLen(r)
	}
	return raw[:end], ""
}

// flat hides slashes from path.Match, so that wildcards cross them.
func flat(text string) string { return strings.ReplaceAll(text, "/", "\x00") }

// each visits the patterns that match TYPE.ID. As in driftctl, a line also covers
// whatever continues it after a dot. A wildcard in the type counts only if anyType is set.
func (f *File) each(n name, anyType bool, visit func(pattern)) {
	text := n.kind + "." + n.id
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], '.') {
		for _, p := range f.literal[text[:end]] {
			if !p.stem || end == len(text) {
				visit(p)
			}
		}
	}
	for _, i := range f.candidates.Candidates(text) {
		p := f.wild[i]
		if p.kind != n.kind && (p.kind != "" || !anyType) {
			continue
		}
		if glob(p.glob, flat(text)) || !p.stem && glob(p.glob+".*", flat(text)) {
			visit(p)
		}
	}
}

func glob(pattern, text string) bool {
	ok, _ := path.Match(pattern, text)
	return ok
}

func (f *File) position(l *line) string { return f.name + ":" + strconv.Itoa(l.number) }
