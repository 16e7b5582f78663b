package manual

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/text/textfile"
)

func TestTheDocumentedConfigLoads(t *testing.T) {
	dir := t.TempDir()
	source := strings.Join(Read(t, top, "docs/configuration.md").Blocks("hcl"), "\n")
	if err := textfile.Write(filepath.Join(dir, config.Path), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	if loaded, gaps := config.Load(dir); len(gaps) > 0 || len(loaded.Manual) == 0 {
		t.Errorf("got %+v, with the gaps %+v", loaded, gaps)
	}
}
