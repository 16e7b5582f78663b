package cli

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/report/handover"
)

func TestAClosedPipeChangesNeitherFilesNorExitCode(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	reader, writer, err := os.Pipe()
	err = errors.Join(err, reader.Close(), os.WriteFile("main.tf", []byte("provider \"aws\" {}\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	code := Run(t.Context(), []string{"audit", "--offline"}, Streams{In: strings.NewReader(""), Out: writer, Err: writer})
	if _, err := os.Stat(handover.Report); code != exitRan || err != nil {
		t.Errorf("exit %d, and of the report: %v", code, err)
	}
}
