package manual

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/takeover/takeover/"

func TestImportsPointOneWay(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	adapters := []string{"internal/check/access", "internal/aws/awsclient", "internal/check/backend", "internal/aws/catalog", "internal/aws/index", "internal/aws/organization", "internal/check/policy/analyzer", "internal/state/statestore", "internal/drift/trail"}
	for line := range strings.Lines(string(listed)) {
		imports := strings.Fields(line)
		name := strings.TrimPrefix(imports[0], module)
		for _, imported := range imports[1:] {
			ours, isOurs := strings.CutPrefix(imported, module)
			switch {
			case strings.HasPrefix(name, "e2e"):
			case strings.Contains(imported, "aws-sdk-go-v2/service/") && !slices.Contains(adapters, name):
				t.Errorf("%s is no AWS adapter, and imports %s", name, imported)
			case strings.HasSuffix(imported, "aws-sdk-go-v2/config") && name != "internal/aws/awsclient":
				t.Errorf("%s could make a client without the read-only guard", name)
			case strings.HasSuffix(imported, "/template"):
				t.Errorf("%s imports %s, which makes the linker keep every SDK operation", name, imported)
			case isOurs && name == "pkg/result", ours == "internal/cli" && name != "cmd/takeover" && name != "internal/cli/extras":
				t.Errorf("%s must not import %s", name, ours)
			case slices.Contains(adapters, ours) && slices.Contains([]string{"internal/check/match", "internal/secrets", "internal/render"}, name):
				t.Errorf("%s judges or renders, and imports the reader %s", name, ours)
			}
		}
	}
}
