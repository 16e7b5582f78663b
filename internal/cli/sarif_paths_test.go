package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/git/gittest"
)

func TestSARIFPathsStartAtTheTopOfTheCheckout(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	r := gittest.New(t)
	r.Commit("infra/app/main.tf", "terraform {\n  backend \"local\" {}\n}\n")
	for _, dir := range []string{r.Dir, filepath.Join(r.Dir, "infra")} {
		_, log, stderr := runAgainst(t, nil, "audit", dir, "--offline", "--no-write", "--format", "sarif")
		if !strings.Contains(log, `"infra/app/main.tf"`) || strings.Contains(log, `"app/main.tf"`) {
			t.Errorf("in %s: %s%s", dir, log, stderr)
		}
	}
}
