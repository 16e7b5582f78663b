package access

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

func TestDeactivationFindsTheWholeID(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is for a POSIX shell")
	}
	dir := t.TempDir()
	const aws = "#!/bin/sh\nif [ $2 = list-access-keys ]; then printf 'KEY2345AAAA\\nKEYAAAA2345\\n'; else echo \"$@\"; fi\n"
	if err := os.WriteFile(filepath.Join(dir, "aws"), []byte(aws), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	command := deactivation(shell.Credentials{}, result.Credential{User: "ci", Key: "…2345"})
	got, err := exec.CommandContext(t.Context(), "sh", "-c", command).Output()
	if err != nil || !strings.HasSuffix(string(got), "--status Inactive --access-key-id KEYAAAA2345\n") {
		t.Errorf("%s: %q, %v", command, got, err)
	}
}
