package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
)

// prompter implements decide.User. It asks on standard error, and reads the answers from standard input.
type prompter struct {
	*status
	report *status
	lines  *bufio.Scanner
}

func (p *prompter) Report(text string) { p.report.Say(text) }

// Ask reads in a goroutine, since Ctrl-C does not end a read of a terminal. Do not ask again after an error.
func (p *prompter) Ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(p.out, question+": ")
	scanned := make(chan bool, 1)
	go func() { scanned <- p.lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-scanned:
		if !ok {
			return "", io.EOF
		}
		return p.lines.Text(), nil
	}
}
