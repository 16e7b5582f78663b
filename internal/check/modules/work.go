package modules

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/takeover/takeover/internal/git/gitcmd"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

const namedAuthors = 3

type commit struct {
	author string
	date   time.Time
}

// ReadWork says who changed each of the roots, which are relative to dir. A file counts for the nearest root above it.
func ReadWork(ctx context.Context, dir string, roots []string) (map[string]*result.ModuleWork, *result.Gap) {
	gap := func(reason phrase.Phrase, fix string) *result.Gap {
		return new(phrase.Gap(phrase.New("authors", "authors"), reason, fix))
	}
	shallow, err := gitcmd.Command(ctx, dir, "rev-parse", "--is-shallow-repository").Output()
	if err != nil {
		return nil, gap(phrase.New("authors.no-repository", "the directory is not in a git repository that git can read"),
			"install git, and run takeover in a clone that you own")
	}
	options := []string{"--stdin", "-r", "-z", "--name-only", "--no-renames", "--relative", "--no-ext-diff", "--no-textconv",
		"--no-show-signature", "--encoding=UTF-8", "--format=%x00%x00%at %an"}
	var shallowGap *result.Gap
	if strings.HasPrefix(string(shallow), "true") {
		// Its oldest commit seems to add every file, and is left out.
		shallowGap = gap(phrase.New("authors.shallow", "the clone is shallow, so older work is not counted"), "run git fetch --unshallow")
	} else {
		options = append(options, "--root")
	}
	var log []byte
	hashes, err := gitcmd.Command(ctx, dir, "rev-list", "--no-merges", "HEAD", "--").Output()
	if err == nil {
		diff := gitcmd.Command(ctx, dir, append([]string{"diff-tree"}, options...)...)
		diff.Stdin = strings.NewReader(string(hashes))
		log, err = diff.Output()
	}
	if err != nil {
		return nil, gap(phrase.New("authors.no-commits", "git has no commit here, or could not read them all"),
			"check that git log works, in a full clone")
	}
	work := map[string]*result.ModuleWork{}
	for root, commits := range byRoot(string(log), roots) {
		work[root] = summarise(commits)
	}
	return work, shallowGap
}

// byRoot reads NUL-separated fields, in which a commit's header follows an empty one.
func byRoot(log string, roots []string) map[string][]commit {
	commits, seen := map[string][]commit{}, map[string]bool{}
	roots = slices.Sorted(slices.Values(roots))
	var current commit
	header := false
	for field := range strings.SplitSeq(log, "\x00") {
		switch {
		case field == "":
			header = true
		case header:
			stamp, name, _ := strings.Cut(field, " ")
			seconds, _ := strconv.ParseInt(stamp, 10, 36) // Out of range, it is clamped to a year that JSON can hold.
			name, _, _ = strings.Cut(name, "@")           // Some give their address as their name.
			current, header = commit{name, time.Unix(seconds, 0).UTC()}, false
			clear(seen)
		default:
			for dir := path.Dir(strings.TrimPrefix(field, "\n")); !seen[dir]; dir = path.Dir(dir) {
				seen[dir] = true
				if _, isRoot := slices.BinarySearch(roots, dir); isRoot {
					commits[dir] = append(commits[dir], current)
					break
				}
			}
		}
	}
	return commits
}

func summarise(commits []commit) *result.ModuleWork {
	last := slices.MaxFunc(commits, func(a, b commit) int { return a.date.Compare(b.date) })
	counts := map[string]int{}
	for _, c := range commits {
		if c.date.After(last.date.AddDate(-1, 0, 0)) {
			counts[c.author]++
		}
	}
	var authors []result.ModuleAuthor
	for name, n := range counts {
		authors = append(authors, result.ModuleAuthor{Name: name, Commits: n})
	}
	slices.SortFunc(authors, func(a, b result.ModuleAuthor) int { return cmp.Or(b.Commits-a.Commits, cmp.Compare(a.Name, b.Name)) })
	return &result.ModuleWork{LastAuthor: last.author, LastDate: last.date, Authors: authors[:min(len(authors), namedAuthors)]}
}
