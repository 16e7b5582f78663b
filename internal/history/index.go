package history

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
)

// index knows each distinct blob and where it appeared. It is built from what
// each commit changed, so it grows with the changes and not with the trees.
type index struct {
	// prefix is the audited directory within the repository: empty, or ending in a slash.
	prefix string
	// commits is oldest first, and a parent always comes before its children.
	commits []string
	blobs   []string
	places  map[string][]Place
	// paths maps a path in the repository to the one relative to prefix.
	paths map[string]string
	seen  map[[2]string]bool
}

func newIndex(prefix string) *index {
	return &index{prefix: prefix, places: map[string][]Place{}, paths: map[string]string{}, seen: map[[2]string]bool{}}
}

func (x *index) fill(ctx context.Context, repo repository) error {
	defer func() { x.seen = nil }()
	refs, err := repo.output(ctx, "", "for-each-ref", "--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname)")
	if err != nil {
		return err
	}
	// Only the newest stash is a ref; the others are its log.
	var stashes string
	if strings.Contains("\n"+refs, "\nrefs/stash ") {
		if stashes, err = repo.output(ctx, "", "rev-list", "--walk-reflogs", "refs/stash", "--"); err != nil {
			return err
		}
	}
	commits, err := repo.output(ctx, stashes, "rev-list", "--date-order", "--reverse", "--all", "--stdin", "--")
	if err != nil {
		return err
	}
	// With -c a merge shows the files that differ from all its parents: those that it brought in itself.
	err = repo.stream(ctx, strings.NewReader(commits), x.readChanges, "diff-tree", "--stdin", "--always", "--root", "-r", "-c",
		"--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv")
	if err != nil {
		return err
	}
	return x.addBareRefs(ctx, repo, refs)
}

// readChanges reads diff-tree's records: a commit's hash, then for each file
// ":mode mode id id status" and its path, with one more colon, mode and id for each further parent.
func (x *index) readChanges(output *bufio.Reader) error {
	for {
		record, err := output.ReadString(0)
		if errors.Is(err, io.EOF) && record == "" {
			return nil
		}
		if err != nil {
			return err
		}
		change := strings.TrimLeft(record, ":")
		parents := len(record) - len(change)
		if parents == 0 {
			x.commits = append(x.commits, strings.Trim(record, "\x00\n"))
			continue
		}
		path, err := output.ReadString(0)
		fields := strings.Fields(change)
		if err != nil || len(fields) != 2*parents+3 || len(x.commits) == 0 {
			return errFormat
		}
		if order := len(x.commits) - 1; isFile(fields[parents]) {
			x.add(fields[2*parents+1], path[:len(path)-1], x.commits[order], order)
		}
	}
}

// isFile is false for the modes of a deletion, a symbolic link and a submodule.
func isFile(mode string) bool { return strings.HasPrefix(mode, "100") }

// addBareRefs adds what refs hold that point straight at a tree or a blob, with no commit.
func (x *index) addBareRefs(ctx context.Context, repo repository, refs string) error {
	for line := range strings.Lines(refs) {
		fields := strings.Fields(line)
		if len(fields) < 3 {
			return errFormat
		}
		name, kind, id := fields[0], fields[len(fields)-2], fields[len(fields)-1]
		if kind == "blob" && x.places[id] == nil {
			x.add(id, x.prefix+name, "", len(x.commits))
		}
		if kind != "tree" {
			continue
		}
		entries, err := repo.output(ctx, "", "ls-tree", "-r", "-z", "--full-tree", id)
		if err != nil {
			return err
		}
		for entry := range strings.SplitSeq(entries, "\x00") {
			about, path, _ := strings.Cut(entry, "\t")
			if fields := strings.Fields(about); len(fields) == 3 && isFile(fields[0]) {
				x.add(fields[2], path, "", len(x.commits))
			}
		}
	}
	return nil
}

func (x *index) add(id, path, commit string, order int) {
	relative, known := x.paths[path]
	if !known {
		relative = x.relative(path)
		x.paths[path] = relative
	}
	id = strings.Clone(id)
	if x.seen[[2]string{id, relative}] {
		return
	}
	x.seen[[2]string{id, relative}] = true
	if x.places[id] == nil {
		x.blobs = append(x.blobs, id)
	}
	x.places[id] = append(x.places[id], Place{Path: relative, Commit: commit, Order: order})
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
