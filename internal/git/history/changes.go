package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"strings"

	"github.com/takeover/takeover/internal/parallel"
)

// Comparing trees costs git as much as reading every blob, so a long history is shared between processes.
const (
	maxComparers       = 2
	commitsPerComparer = 500
)

// edit is what a commit did to a path. The blob is empty if it left no file there.
type edit struct {
	order      int
	path, blob string
}

// readChanges indexes what each commit changed from its first parent, which for a merge includes all that it brought in.
func (x *index) readChanges(ctx context.Context, repo repository) error {
	count := min(runtime.GOMAXPROCS(0), maxComparers, 1+len(x.commits)/commitsPerComparer)
	tasks, edits, errs := make([]func(), count), make([][]edit, count), make([]error, count)
	for i := range tasks {
		from, to := len(x.commits)*i/count, len(x.commits)*(i+1)/count
		tasks[i] = func() { edits[i], errs[i] = x.compare(ctx, repo, from, to) }
	}
	parallel.Do(tasks...)
	for _, part := range edits {
		for _, e := range part {
			x.add(e)
		}
	}
	return errors.Join(errs...)
}

// compare reads diff-tree's records: a commit's hash, then for each file ":mode mode id id status" and its path.
func (x *index) compare(ctx context.Context, repo repository, from, to int) (edits []edit, err error) {
	var request bytes.Buffer
	for _, n := range x.commits[from:to] {
		request.WriteString(n.hash)
		if len(n.parents) > 1 {
			request.WriteString(" " + x.commits[n.parents[0]].hash)
		}
		request.WriteByte('\n')
	}
	order := from - 1
	err = repo.stream(ctx, &request, func(output *bufio.Reader) error {
		for {
			record, err := output.ReadString(0)
			if errors.Is(err, io.EOF) && record == "" && order == to-1 {
				return nil
			}
			if err != nil {
				return err
			}
			if record[0] != ':' {
				order++
				if order >= to || strings.Trim(record, "\x00\n") != x.commits[order].hash {
					return errFormat
				}
				continue
			}
			path, err := output.ReadString(0)
			fields := strings.Fields(record)
			if err != nil || len(fields) != 5 || order < from {
				return errFormat
			}
			e := edit{order: order, path: path[:len(path)-1]}
			if isFile(fields[1]) {
				e.blob = strings.Clone(fields[3])
			}
			edits = append(edits, e)
		}
	}, "diff-tree", "--stdin", "--always", "--root", "-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv")
	return edits, err
}

// isFile is false for the modes of a deletion, a symbolic link and a submodule.
func isFile(mode string) bool { return strings.HasPrefix(mode, "100") }
