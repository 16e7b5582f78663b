// Package interrupt decides what each signal does to a run.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/takeover/takeover/internal/plan/scratch"
)

// Context returns a context that Ctrl-C, SIGTERM and SIGHUP cancel. SIGQUIT, or a second Ctrl-C or SIGTERM, ends the
// process as soon as its scratch directories are removed. A closed pipe only fails the writes to it.
func Context() context.Context {
	// Catching SIGPIPE, unlike ignoring it, is not passed on to the programs that a run starts.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it.
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for received := range signals {
			// A closed terminal can send SIGHUP twice: from the shell, and from the kernel.
			urgent := received == syscall.SIGQUIT || (ctx.Err() != nil && received != syscall.SIGHUP)
			cancel()
			if urgent {
				scratch.Abandon()
				number, _ := received.(syscall.Signal)
				os.Exit(128 + int(number)) // As a shell reports a process that the signal ended.
			}
		}
	}()
	return ctx
}
