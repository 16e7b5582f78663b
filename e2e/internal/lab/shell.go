//go:build e2e

package lab

import (
	"strings"
	"testing"
)

// Shell runs commands as if they were pasted into a POSIX shell, up to the first that fails.
func (l *Lab) Shell(t testing.TB, commands ...string) error {
	t.Helper()
	_, err := output(l.command(t.Context(), l.home, "sh", "-ec", strings.Join(commands, "\n")))
	return err
}
