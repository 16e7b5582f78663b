package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/takeover/takeover/internal/git/gitcmd"
	"github.com/takeover/takeover/internal/text/phrase"
)

// gitError is a failed command. Git's output is kept to classify the error, and is never
// shown, since it can quote the repository's config.
type gitError struct {
	command, said string
	cause         error
}

func (e *gitError) Error() string { return e.Phrase().String() }

// Phrase returns the error as the reason of a gap.
func (e *gitError) Phrase() phrase.Phrase {
	return phrase.New("git.failed", "git %s failed", e.command)
}

func (e *gitError) Unwrap() error { return e.cause }

var errFormat = errors.New("unexpected output")

// repository is a directory to run git in.
type repository string

// stream runs git and hands its output to read, which must take all of it or fail.
func (r repository) stream(ctx context.Context, input io.Reader, read func(*bufio.Reader) error, args ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var said firstBytes
	cmd := gitcmd.Command(ctx, string(r), args...)
	cmd.Stdin, cmd.Stderr = input, &said
	output, err := cmd.StdoutPipe()
	if err == nil {
		widen(output)
		err = cmd.Start()
	}
	if err != nil {
		return &gitError{command: args[0], cause: err}
	}
	// Where git is a wrapper script, its child outlives it and holds the pipe open.
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	if err = read(bufio.NewReaderSize(output, 2*HeadSize)); err != nil {
		cancel()
	}
	if err = errors.Join(err, cmd.Wait()); err != nil {
		return &gitError{args[0], string(said), err}
	}
	return nil
}

func (r repository) output(ctx context.Context, args ...string) (string, error) {
	var all bytes.Buffer
	err := r.stream(ctx, strings.NewReader(""), func(output *bufio.Reader) error {
		_, err := all.ReadFrom(output)
		return err
	}, args...)
	return all.String(), err
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), 4096-len(*b))]...)
	return len(p), nil
}
