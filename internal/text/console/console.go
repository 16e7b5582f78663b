// Package console is how a workflow talks to the user while it runs. The command line implements it.
package console

// Console takes a workflow's messages, from any goroutine. Results are printed elsewhere.
type Console interface {
	// Progress names the current work. An empty text clears it.
	Progress(text string)
	// Warn prints a warning.
	Warn(text string)
	// Say prints a message.
	Say(text string)
}
