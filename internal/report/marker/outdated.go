package marker

// Outdated names the parts that the file lacks, or that were generated with other text. Lines
// that plain makes equal count as equal. It goes by each marker's sum, so people's edits do not count.
func (f *File) Outdated(parts []Part, plain func(line string) string) (names []string) {
	for _, part := range parts {
		i := f.index(part.Name)
		if i < 0 || !f.holds(f.parts[i], part, plain) {
			names = append(names, part.Name)
		}
	}
	return names
}

func (f *File) holds(old stored, part Part, plain func(string) string) bool {
	written := map[uint64][]uint64{}
	for _, line := range f.lines[old.begin+1 : old.end] {
		key := fingerprint(plain(line))
		written[key] = append(written[key], fingerprint(line))
	}
	var sum uint64
	lines := wrap(part, old.since)
	for _, line := range lines[1 : len(lines)-1] {
		key := fingerprint(plain(line))
		if alike := written[key]; len(alike) > 0 {
			sum, written[key] = sum+alike[0], alike[1:]
		} else {
			sum += fingerprint(line)
		}
	}
	return sum == old.sum
}
