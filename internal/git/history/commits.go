package history

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// Commit is one commit. The zero value means that there is none.
type Commit struct {
	Hash string
	// Order is the position in the history, from the oldest.
	Order int
	// Author is a name, never an address.
	Author string
	Date   time.Time
}

// commitNode is a commit in the graph. Its parents are positions, all before its own.
type commitNode struct {
	hash, author string
	date         int64
	parents      []int
	// pushed means that a remote branch reaches the commit.
	pushed bool
}

func (x *index) commit(order int) Commit {
	n := &x.commits[order]
	return Commit{Hash: n.hash, Order: order, Author: n.author, Date: time.Unix(n.date, 0).UTC()}
}

// readCommits lists every commit that a ref or stash reaches, and marks those on remote branches.
func (x *index) readCommits(ctx context.Context, repo repository, refs string) (err error) {
	// Only the newest stash is a ref; the others are its log.
	var stashes string
	if strings.Contains("\n"+refs, "\nrefs/stash ") {
		if stashes, err = repo.output(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--"); err != nil {
			return err
		}
	}
	orders := map[string]int{}
	err = repo.stream(ctx, strings.NewReader(stashes), func(output *bufio.Reader) error {
		for {
			n, err := readNode(output, orders)
			if n.hash == "" {
				return err
			}
			orders[n.hash] = len(x.commits)
			x.commits = append(x.commits, n)
		}
	}, "rev-list", "--date-order", "--reverse", "--parents", "--encoding=UTF-8", "--format=@%at %an", "--all", "--stdin", "--")

	for line := range strings.Lines(refs) {
		if fields := strings.Fields(line); len(fields) >= 3 && strings.HasPrefix(line, "refs/remotes/") {
			if order, ok := orders[fields[len(fields)-1]]; ok {
				x.commits[order].pushed, x.hasRemote = true, true
			}
		}
	}
	for order := len(x.commits) - 1; order >= 0; order-- {
		for _, parent := range x.commits[order].parents {
			x.commits[parent].pushed = x.commits[parent].pushed || x.commits[order].pushed
		}
	}
	return err
}

// readNode reads "commit hash parent…" and "@date author", and returns the zero node at the end.
func readNode(output *bufio.Reader, orders map[string]int) (commitNode, error) {
	header, err := output.ReadString('\n')
	if errors.Is(err, io.EOF) && header == "" {
		return commitNode{}, nil
	}
	about, err := output.ReadString('\n')
	hashes := strings.Fields(header)
	if err != nil || len(hashes) < 2 || about[0] != '@' {
		return commitNode{}, errFormat
	}
	date, author, _ := strings.Cut(about[1:len(about)-1], " ")
	// Some people give their address as their name.
	author, _, _ = strings.Cut(author, "@")
	n := commitNode{hash: hashes[1], author: author}
	// JSON cannot spell a date past the year 9999.
	if seconds, err := strconv.ParseUint(date, 10, 37); err == nil {
		n.date = int64(seconds)
	}
	for _, hash := range hashes[2:] {
		parent, ok := orders[hash]
		if !ok {
			return commitNode{}, errFormat
		}
		n.parents = append(n.parents, parent)
	}
	return n, nil
}

// Remote says whether a remote branch holds something.
type Remote int

// The answers, from the least exposed.
const (
	// NoRemote means that the clone knows no remote branch, as a mirror does not.
	NoRemote Remote = iota
	NotPushed
	Pushed
)

// Span is the commits whose tree holds some content at one path.
type Span struct {
	First, Last Commit
	Remote      Remote
}

// Join returns the span of two contents together.
func (s Span) Join(other Span) Span {
	if s.First.Hash == "" || other.First.Hash != "" && other.First.Order < s.First.Order {
		s.First = other.First
	}
	if s.Last.Hash == "" || other.Last.Hash != "" && other.Last.Order > s.Last.Order {
		s.Last = other.Last
	}
	s.Remote = max(s.Remote, other.Remote)
	return s
}

// Span walks the commits, once for each path that is asked about. Call it only during the visit.
func (p Location) Span() Span {
	if p.Commit == "" {
		return Span{}
	}
	if p.file.spans == nil {
		p.file.spans = p.index.follow(p.file.changes)
	}
	return p.file.spans[p.blob]
}

// follow replays a path's changes. A commit that did not change it holds what its first parent held.
func (x *index) follow(changes []change) map[int]Span {
	type reach struct {
		first, last int
		pushed      bool
	}
	start := changes[0].order
	held, reaches := make([]*reach, len(x.commits)-start), map[int]*reach{}
	for order := start; order < len(x.commits); order++ {
		n := &x.commits[order]
		var r *reach
		if len(changes) > 0 && changes[0].order == order {
			if blob := changes[0].blob; blob != removed {
				r = reaches[blob]
				if r == nil {
					r = &reach{first: order}
					reaches[blob] = r
				}
			}
			changes = changes[1:]
		} else if len(n.parents) > 0 && n.parents[0] >= start {
			r = held[n.parents[0]-start]
		}
		held[order-start] = r
		if r != nil {
			r.last, r.pushed = order, r.pushed || n.pushed
		}
	}
	spans := make(map[int]Span, len(reaches))
	for blob, r := range reaches {
		span := Span{First: x.commit(r.first), Last: x.commit(r.last)}
		switch {
		case r.pushed:
			span.Remote = Pushed
		case x.hasRemote:
			span.Remote = NotPushed
		}
		spans[blob] = span
	}
	return spans
}
