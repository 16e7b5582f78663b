package checkout

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/takeover/takeover/internal/git/gittest"
)

func TestADirectoryThatOnlyLiesInARepositoryStandsAlone(t *testing.T) {
	repo := gittest.New(t)
	for _, name := range []string{"infra/a/main.tf", "pkg/testdata/a/main.tf", "downloads/a/main.tf"} {
		repo.Write(name, "")
	}
	repo.Write(".gitignore", "downloads/\n")
	repo.Git("add", "--all")
	repo.Write("new/a/main.tf", "")
	top, err := filepath.EvalSymlinks(repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(wants map[string]string) {
		t.Helper()
		for dir, want := range wants {
			if got := Of(t.Context(), filepath.Join(top, dir)); got != filepath.Join(top, want) {
				t.Errorf("%s belongs to %s, want %s", dir, got, want)
			}
		}
	}
	expect(map[string]string{".": ".", "infra/a": ".", "new/a": ".", "pkg/testdata/a": "pkg/testdata/a", "downloads/a": "downloads/a"})
	t.Setenv("HOME", top)
	t.Setenv("USERPROFILE", top)
	expect(map[string]string{"infra/a": "infra", "new/a": "new/a"})
}

func TestAnArchiveNamesItsSubmodules(t *testing.T) {
	dir := t.TempDir()
	declared := "[submodule \"a\"]\n\tpath = empty one\n[submodule \"b\"]\n\tpath = full\r\n"
	if err := os.MkdirAll(filepath.Join(dir, "full", "code"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, ".gitmodules"), []byte(declared), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := AbsentFrom(t.Context(), dir).Submodules; !slices.Equal(got, []string{"empty one"}) {
		t.Errorf("got %q", got)
	}
}
