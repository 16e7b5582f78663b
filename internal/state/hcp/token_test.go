package hcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTokenInAConfigFile(t *testing.T) {
	block := func(value string) string { return "credentials \"TFE.invalid\" {\n  token = " + value + "\n}\n" }
	for name, c := range map[string]struct{ source, want string }{
		"a block":       {"disable_checkpoint = true\n" + block(`"own"`), "own"},
		"a later error": {block(`"own"`) + "plugin_cache_dir = = 1\n", "own"},
		"another host":  {strings.Replace(block(`"own"`), "TFE", "other", 1), ""},
		"no label":      {"credentials {\n  token = \"own\"\n}\n", ""},
		"JSON":          {`{"other": 1, "credentials": {"tfe.invalid": {"token": "a${b}"}}}`, "a${b}"},
		"a huge number": {block(`"x${1e99999999}"`), ""},
		"deep brackets": {block(strings.Repeat("(", 500_000)), ""},
		"deep JSON":     {`{"credentials": ` + strings.Repeat("[", 500_000), ""},
		"null":          {block("null"), ""},
	} {
		path := filepath.Join(t.TempDir(), "config")
		if err := os.WriteFile(path, []byte(c.source), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := tokenIn(path, "tfe.invalid"); got != c.want {
			t.Errorf("%s: got %.40q, want %q", name, got, c.want)
		}
	}
}
