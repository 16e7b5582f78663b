// Package marker keeps generated parts up to date in a Markdown file that
// people also write in. docs/compatibility.md specifies the stored format.
package marker

import (
	"slices"
	"strings"
	"time"

	"github.com/takeover/takeover/internal/text/textfile"
)

// Part is generated text. Its name is of lower-case letters and hyphens.
type Part struct{ Name, Body string }

// File is an existing file, which may be empty.
type File struct {
	lines  []string // each with its own ending
	parts  []stored
	ending string
	// original gives the encoding in which the file is written again.
	original []byte
}

// Open finds the generated parts in a file's contents.
func Open(data []byte) (*File, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(strings.Lines(text))
	parts, err := parse(lines)
	if err != nil {
		return nil, err
	}
	return &File{lines: lines, parts: parts, ending: lineEnding(text), original: data}, nil
}

// Has reports whether the file holds a part.
func (f *File) Has(name string) bool { return f.index(name) >= 0 }

// Since returns the earliest date in the markers, and false if there is none.
// Every part carries the date, so that deleting one does not lose it.
func (f *File) Since() (time.Time, bool) {
	if len(f.parts) == 0 {
		return time.Time{}, false
	}
	return slices.MinFunc(f.parts, func(a, b stored) int { return a.since.Compare(b.since) }).since, true
}

// Update returns the file with each part replaced where it stands. A part that
// the file lacks goes before the next one that it has, or else at the end; a
// part that only the file has is left alone.
func (f *File) Update(parts []Part, since time.Time) ([]byte, error) {
	replacements := map[string][]string{}
	var absent []string
	for _, part := range parts {
		lines := wrap(part, since)
		i := f.index(part.Name)
		if i < 0 {
			absent = slices.Concat(absent, lines, []string{""})
			continue
		}
		old := f.parts[i]
		rescued := rescue(f.lines[old.begin+1:old.end], old.sum, lines)
		if rescued != nil && old.end+1 < len(f.lines) && strings.TrimSpace(f.lines[old.end+1]) != "" {
			rescued = append(rescued, "")
		}
		replacements[part.Name], absent = slices.Concat(absent, lines, rescued), nil
	}

	var out strings.Builder
	write := func(lines ...string) {
		for _, line := range lines {
			out.WriteString(strings.TrimRight(line, "\r\n") + f.ending)
		}
	}
	next := 0
	for _, old := range f.parts {
		if lines, known := replacements[old.name]; known {
			out.WriteString(strings.Join(f.lines[next:old.begin], ""))
			write(lines...)
			next = old.end + 1
		}
	}
	out.WriteString(strings.Join(f.lines[next:], ""))
	if absent != nil {
		if out.Len() > 0 {
			if !strings.HasSuffix(out.String(), "\n") {
				write("")
			}
			write("")
		}
		write(absent[:len(absent)-1]...)
	}
	return textfile.EncodeLike(f.original, []byte(out.String()))
}
