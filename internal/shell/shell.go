// Package shell keeps users' text as text in the commands that takeover suggests.
package shell

import "al.essio.dev/pkg/shellescape"

// Quote returns text as one word of a POSIX shell command.
func Quote(text string) string { return shellescape.Quote(text) }

// Command joins words into a command that is safe to paste.
func Command(words ...string) string { return shellescape.QuoteCommand(words) }
