//go:build !linux

package history

import "io"

// widen does nothing where a pipe's size cannot be set.
func widen(io.Reader) {}
