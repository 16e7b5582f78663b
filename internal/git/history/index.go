package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// index knows each distinct blob and where it appeared. It is built from what
// each commit changed, so it grows with the changes and not with the trees.
type index struct {
	// prefix is the audited directory within the repository: empty, or ending in a slash.
	prefix string
	// commits is oldest first, and a parent always comes before its children.
	commits   []commitNode
	hasRemote bool
	blobs     []indexedBlob
	// numbers maps a blob's hash to its position in blobs.
	numbers map[string]int
	// paths is by the path from the top of the repository.
	paths map[string]*pathHistory
	seen  map[appearance]bool
}

// indexedBlob is a blob with the first commit to hold it at each of its paths.
type indexedBlob struct {
	hash        string
	appearances []appearance
}

type appearance struct {
	file *pathHistory
	// at is a commit's position in a blob's list, and the blob's number in the set of those seen.
	at int
}

// pathHistory holds every change to one path.
type pathHistory struct {
	path, relative string
	// rank is the order in which the paths first appeared.
	rank    int
	changes []change
	spans   map[int]Span
}

// change is a commit, by its order, that put a blob at a path.
type change struct{ order, blob int }

const removed = -1

func newIndex(prefix string) *index {
	return &index{prefix: prefix, numbers: map[string]int{}, paths: map[string]*pathHistory{}, seen: map[appearance]bool{}}
}

func (x *index) fill(ctx context.Context, repo repository) error {
	defer func() { x.seen, x.numbers = nil, nil }()
	refs, err := repo.output(ctx, "for-each-ref", "--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname)")
	if err != nil {
		return err
	}
	if err := x.readCommits(ctx, repo, refs); err != nil {
		return err
	}
	if err := x.readChanges(ctx, repo); err != nil {
		return err
	}
	return x.addBareRefs(ctx, repo, refs)
}

// addBareRefs adds what refs hold that point straight at a tree or a blob, with no commit.
func (x *index) addBareRefs(ctx context.Context, repo repository, refs string) error {
	for line := range strings.Lines(refs) {
		fields := strings.Fields(line)
		if len(fields) < 3 {
			return errFormat
		}
		name, kind, id := fields[0], fields[len(fields)-2], fields[len(fields)-1]
		if _, seen := x.numbers[id]; kind == "blob" && !seen {
			x.add(edit{len(x.commits), x.prefix + name, id})
		}
		if kind != "tree" {
			continue
		}
		entries, err := repo.output(ctx, "ls-tree", "-r", "-z", "--full-tree", id)
		if err != nil {
			return err
		}
		for entry := range strings.SplitSeq(entries, "\x00") {
			about, path, _ := strings.Cut(entry, "\t")
			if fields := strings.Fields(about); len(fields) == 3 && isFile(fields[0]) {
				x.add(edit{len(x.commits), path, fields[2]})
			}
		}
	}
	return nil
}

func (x *index) add(e edit) {
	f := x.paths[e.path]
	if f == nil {
		f = &pathHistory{path: e.path, relative: x.relative(e.path), rank: len(x.paths)}
		x.paths[e.path] = f
	}
	if e.blob == "" {
		f.changes = append(f.changes, change{e.order, removed})
		return
	}
	number, known := x.numbers[e.blob]
	if !known {
		number = len(x.blobs)
		x.numbers[e.blob] = number
		x.blobs = append(x.blobs, indexedBlob{hash: e.blob})
	}
	f.changes = append(f.changes, change{e.order, number})
	blob := &x.blobs[number]
	// Most blobs have one path, which needs no entry in the set.
	if known {
		if blob.appearances[0].file == f || x.seen[appearance{f, number}] {
			return
		}
		x.seen[appearance{f, number}] = true
	}
	blob.appearances = append(blob.appearances, appearance{f, e.order})
}

func (x *index) places(number int) []Location {
	places := make([]Location, len(x.blobs[number].appearances))
	for i, s := range x.blobs[number].appearances {
		places[i] = Location{Path: s.file.relative, FromTop: s.file.path, Order: s.at, index: x, file: s.file, blob: number}
		if s.at < len(x.commits) {
			places[i].Commit = x.commits[s.at].hash
		}
	}
	return places
}

// readingOrder keeps the versions of a path together, newest first. Packs store old
// versions as changes to newer ones, so that keeps git's cache warm.
func (x *index) readingOrder() []int {
	numbers := make([]int, len(x.blobs))
	for i := range numbers {
		numbers[i] = i
	}
	slices.SortFunc(numbers, func(a, b int) int {
		return cmp.Or(x.blobs[b].appearances[0].file.rank-x.blobs[a].appearances[0].file.rank, b-a)
	})
	return numbers
}

func (x *index) relative(path string) string {
	from, to := strings.Split(x.prefix, "/"), strings.Split(path, "/")
	for len(from) > 1 && len(to) > 1 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	return strings.Join(append(slices.Repeat([]string{".."}, len(from)-1), to...), "/")
}

func (x *index) tracksPrefix() bool {
	for path := range x.paths {
		if strings.HasPrefix(path, x.prefix) {
			return true
		}
	}
	return false
}
