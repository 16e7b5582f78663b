package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// guards outrank the repository's config. Only plumbing is run, which starts no
// pager, filter or signature check; these close what plumbing can still reach.
var guards = []string{
	"--no-pager", "--no-replace-objects",
	"-c", "core.useReplaceRefs=false",
	"-c", "core.fsmonitor=",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "protocol.allow=never",
	// One user's own ignore rules protect no colleague.
	"-c", "core.excludesFile=" + os.DevNull,
	"-c", "core.deltaBaseCacheLimit=32m",
	// By default git maps whole packs, and they count as its memory.
	"-c", "core.packedGitWindowSize=16m",
	"-c", "core.packedGitLimit=64m",
}

// inherited are the prefixes of git's variables that stay: they locate git and
// the user's own settings, such as safe.directory. Any other may point git at
// another repository, as GIT_DIR does inside a hook.
var inherited = []string{
	"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=", "GIT_CONFIG_COUNT=", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_",
	"GIT_EXEC_PATH=", "GIT_CEILING_DIRECTORIES=", "GIT_DISCOVERY_ACROSS_FILESYSTEM=",
}

func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		variable = strings.ToUpper(variable)
		return strings.HasPrefix(variable, "GIT_") &&
			!slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	// A git too old for GIT_NO_LAZY_FETCH is still left with no protocol to fetch by.
	return append(kept, "LC_ALL=C", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0",
		"GIT_OPTIONAL_LOCKS=0", "GIT_GRAFT_FILE="+os.DevNull, "GIT_FLUSH=0")
}

// gitError is a failed command. What git said is there to be classed and never
// shown, since it can quote the repository's config.
type gitError struct {
	command, said string
	cause         error
}

func (e *gitError) Error() string { return "git " + e.command + " failed" }
func (e *gitError) Unwrap() error { return e.cause }

var errFormat = errors.New("unexpected output")

// repository is a directory to run git in.
type repository string

// stream runs git and hands its output to read, which must take all of it or fail.
func (r repository) stream(ctx context.Context, input io.Reader, read func(*bufio.Reader) error, args ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var said firstBytes
	cmd := exec.CommandContext(ctx, "git", slices.Concat(guards, []string{"-C", string(r)}, args)...)
	cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = environment(), input, &said, time.Second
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
