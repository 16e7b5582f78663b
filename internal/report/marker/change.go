package marker

import (
	"slices"
	"strings"
)

// Names returns the names of the file's parts, in order.
func (f *File) Names() (names []string) {
	for _, part := range f.parts {
		names = append(names, part.name)
	}
	return names
}

// Lines returns a part's lines without their endings, and without any that people added in one place.
func (f *File) Lines(name string) (lines []string) {
	for _, i := range f.generated(name) {
		lines = append(lines, strings.TrimRight(f.lines[i], "\r\n"))
	}
	return lines
}

// generated indexes the lines that [File.Lines] returns.
func (f *File) generated(name string) (indexes []int) {
	p := f.index(name)
	if p < 0 {
		return nil
	}
	part := f.parts[p]
	body := f.lines[part.begin+1 : part.end]
	var from, to int
	if extra := checksum(body) - part.sum; extra != 0 {
		from, to = inserted(body, extra)
	}
	for i := range body {
		if i < from || i >= to {
			indexes = append(indexes, part.begin+1+i)
		}
	}
	return indexes
}

// Rewrite passes each generated line of a part through change. What people edited still counts as their edit.
func (f *File) Rewrite(name string, change func(line string) string) {
	for _, i := range f.generated(name) {
		old := strings.TrimRight(f.lines[i], "\r\n")
		if line := change(old); line != old {
			part := &f.parts[f.index(name)]
			part.sum += fingerprint(line) - fingerprint(old)
			f.lines[i], f.lines[part.begin] = line+f.ending, beginMarker(name, part.since, part.sum)+f.ending
		}
	}
}

// Remove takes a part out, and leaves in its place what people wrote in it.
func (f *File) Remove(name string) {
	p := f.index(name)
	if p < 0 {
		return
	}
	part := f.parts[p]
	from := part.begin
	if from > 0 && strings.TrimSpace(f.lines[from-1]) == "" {
		from--
	}
	var rescued []string
	for _, line := range rescue(f.lines[part.begin+1:part.end], part.sum, nil) {
		rescued = append(rescued, strings.TrimRight(line, "\r\n")+f.ending)
	}
	f.lines, f.parts = slices.Replace(f.lines, from, part.end+1, rescued...), slices.Delete(f.parts, p, p+1)
	shift := len(rescued) - (part.end + 1 - from)
	for i := p; i < len(f.parts); i++ {
		f.parts[i].begin, f.parts[i].end = f.parts[i].begin+shift, f.parts[i].end+shift
	}
}

// Repeats reports whether a new body has every line of a part. Lines that plain makes equal count as equal.
func (f *File) Repeats(part Part, plain func(line string) string) bool {
	fresh := map[uint64]bool{0: true}
	for line := range strings.Lines(part.Body) {
		fresh[fingerprint(plain(line))] = true
	}
	return !slices.ContainsFunc(f.Lines(part.Name), func(line string) bool { return !fresh[fingerprint(plain(line))] })
}

// index returns -1 for a part that the file lacks.
func (f *File) index(name string) int {
	return slices.IndexFunc(f.parts, func(s stored) bool { return s.name == name })
}
