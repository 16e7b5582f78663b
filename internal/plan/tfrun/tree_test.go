//go:build unix

package tfrun

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func copied(t *testing.T, options Options) (root string) {
	t.Helper()
	dir := t.TempDir()
	root, err := copyTree(t.Context(), dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return mirrored(dir, root)
}

func limit(t *testing.T, which *size, to size) {
	old := *which
	t.Cleanup(func() { *which = old })
	*which = to
}

func TestALargeRepositoryIsCopiedAsFarAsTheCodeNamesIt(t *testing.T) {
	limit(t, &smallTree, size{})
	wanted := map[string]bool{
		"m/main.tf": true, "n/main.tf.json": true, "policy.json": true, "envs/prod.json": true, "src/deep/a.py": true, "byflag": true, "byfile": true,
		"app/.terraform/modules/modules.json": true, "app/.terraform/terraform.tfstate": false, "app/.terraform/providers/p": false,
		"commented/a": false, "other/main.tf": false, "m/.terraform/modules/a": false, ".git/config": false,
	}
	files := map[string]string{}
	for name := range wanted {
		files[name] = ""
	}
	files["app/main.tf"] = "# \"../commented\"\nmodule \"m\" {\nsource = \"../m\"\na = file(\"../envs/${var.env}.json\")\nb = fileset(path.module, \"../src/**\")\n}"
	files["m/main.tf"] = `module "n" { source = "../n" }`
	files["n/main.tf.json"] = `{"locals": {"a": "${file(\"${path.module}/../policy.json\")}"}}`
	files["vars/prod.tfvars"] = `a = "../byfile"`
	// The repository is only a part of the checkout.
	root := copied(t, Options{Repository: filepath.Join(newCheckout(t, files), "app"), Vars: []string{"a=../byflag"}, VarFiles: []string{"../vars/prod.tfvars"}})
	for name, want := range wanted {
		if _, err := os.Stat(filepath.Join(root, "..", name)); (err == nil) != want {
			t.Errorf("%s: copied should be %v", name, want)
		}
	}
}

func TestNoLinkLeadsOutOfTheCopy(t *testing.T) {
	outside := newCheckout(t, map[string]string{"dir/file": "outside"})
	repo := newCheckout(t, map[string]string{
		"shared/providers.tf": "shared", "app/providers.tf": "-> ../shared/providers.tf", "app/absolute": "-> $TOP/shared",
		"app/outside": "-> " + outside + "/dir", "app/loop": "-> ..", "app/broken": "-> $TOP/absent", "current": "-> app",
	})
	for _, small := range []size{smallTree, {}} {
		limit(t, &smallTree, small)
		before := []map[string]string{snapshot(t, repo), snapshot(t, outside)}
		root := copied(t, Options{Repository: repo, Root: "current"})
		for name, want := range map[string]string{"providers.tf": "shared", "absolute/providers.tf": "shared", "outside/file": "outside"} {
			if got, err := os.ReadFile(filepath.Join(root, name)); string(got) != want {
				t.Errorf("%s: %q, %v", name, got, err)
			}
		}
		for _, name := range []string{"providers.tf", "absolute/new", "outside/file", "loop/new", "broken"} {
			if err := os.WriteFile(filepath.Join(root, name), []byte("written"), 0o600); err != nil {
				t.Error(err)
			}
		}
		if diff := cmp.Diff(before, []map[string]string{snapshot(t, repo), snapshot(t, outside)}); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTooLargeARootIsRefused(t *testing.T) {
	limit(t, &smallTree, size{})
	limit(t, &maxTree, size{2, 1 << 20})
	_, err := copyTree(t.Context(), t.TempDir(), Options{Repository: newCheckout(t, map[string]string{"a": "", "b": "", "c": ""})})
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
