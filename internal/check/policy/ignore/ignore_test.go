package ignore

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/takeover/takeover/internal/check/policy"
	"github.com/takeover/takeover/pkg/result"
)

func TestWhichCommentsAcceptAFindingOnLineThree(t *testing.T) {
	for text, want := range map[string]string{
		"\n\na = 1 # takeover:ignore policy.x why\n":                                "why",
		"\r\n  // takeover:ignore policy.x: why not\r\na = 1\r\n":                   "why not",
		"\n/* takeover:ignore policy.x why */\na = 1":                               "why",
		"# takeover:ignore policy.x why\n# takeover:ignore policy.y other\na = 1\n": "why",
		"\nb = 1 # takeover:ignore policy.x why\na = 1\n":                           "",
		"# takeover:ignore policy.x why\n\na = 1\n":                                 "",
		"\n# takeover:ignore policy.xy why\na = 1\n":                                "",
		"\n/* takeover:ignore policy.x */\na = 1\n":                                 "",
		"\n\na = \"# takeover:ignore policy.x why\"\n":                              "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		problems := []policy.Problem{{Finding: result.Finding{Rule: "policy.x"}, At: policy.Place{File: "main.tf", Line: 3}}}
		if Apply(dir, problems); problems[0].Accepted != want {
			t.Errorf("%q: accepted with %q, want %q", text, problems[0].Accepted, want)
		}
	}
}
