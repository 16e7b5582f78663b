package cli

import (
	"errors"
	"io"
	"runtime"
	"syscall"
)

// ignoreClosedPipe lets a command finish when its reader closes the pipe, as head does.
func ignoreClosedPipe(out io.Writer) io.Writer {
	if terminalWidth(out) > 0 {
		return out
	}
	return pipe{out}
}

type pipe struct{ out io.Writer }

func (p pipe) Write(data []byte) (int, error) {
	n, err := p.out.Write(data)
	if isClosedPipe(err) {
		return len(data), nil
	}
	return n, err
}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // Windows's ERROR_BROKEN_PIPE and ERROR_NO_DATA
	if runtime.GOOS == "windows" {
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}
