//go:build e2e

package e2e

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/e2e/internal/acme"
	"github.com/takeover/takeover/e2e/internal/front"
	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

// sections each get a copy of the repository, and change nothing in the account.
var sections = []struct {
	name string
	test func(*testing.T, checkout)
}{
	{"roots", testRoots},
	{"inventory", testInventory},
	{"throttled", testThrottled},
	{"denied-service", testDeniedService},
	{"denied-state", testDeniedState},
	{"denied-setting", testDeniedSetting},
	{"read-only", testReadOnly},
	{"offline", testOffline},
	{"other-account", testOtherAccount},
	{"interrupt", testInterrupt},
	{"backend", testBackend},
	{"secrets", testSecrets},
	{"access", testAccess},
	{"report", testReport},
	{"first-day", testFirstDay},
	{"blocks", testBlocks},
	{"imports", testImports},
	{"imports-in-a-workspace", testImportsInAWorkspace},
}

func TestAcme(t *testing.T) {
	t.Parallel()
	l := lab.Start(t)
	estate := acme.Build(t, l, "testdata/acme")
	for _, section := range sections {
		t.Run(section.name, func(t *testing.T) {
			section.test(t, checkout{lab: l, truth: estate, dir: lab.Copy(t, estate.Repo)})
		})
	}
	// It comes last, since it deletes a state for a while.
	t.Run("recover", func(t *testing.T) { testRecover(t, checkout{lab: l, truth: estate, dir: lab.Copy(t, estate.Repo)}) })
	t.Run("drift", func(t *testing.T) { testDrift(t, checkout{lab: l, truth: estate, dir: lab.Copy(t, estate.Repo)}) })
}

// checkout is a copy of Acme's repository.
type checkout struct {
	lab   *lab.Lab
	truth acme.Estate
	dir   string
}

// behind sends the checkout's calls through a new front.
func (c checkout) behind(t *testing.T, options front.Options) (checkout, *front.Front) {
	f := front.Start(t, c.lab.Endpoint, options)
	c.lab = c.lab.Via(f.URL)
	return c, f
}

// run runs takeover, and searches all that it prints for secrets.
func (c checkout) run(t *testing.T, args ...string) lab.Outcome {
	t.Helper()
	outcome := c.lab.Takeover(t, c.dir, args...)
	c.noSecret(t, "the output of "+args[0], outcome.Stdout+outcome.Stderr)
	return outcome
}

// json returns the document of a run that must exit 0.
func (c checkout) json(t *testing.T, args ...string) *result.Document {
	t.Helper()
	return c.run(t, append(args, "--format=json")...).Document(t, 0)
}

func (c checkout) noSecret(t *testing.T, place, text string) {
	t.Helper()
	const part = 10
	// Markdown escapes underscores.
	text = strings.ReplaceAll(text, `\`, "")
	for _, s := range c.truth.Secrets {
		if strings.Contains(text, s.Value[:part]) || strings.Contains(text, s.Value[len(s.Value)-part:]) {
			t.Errorf("%s holds the secret of %s", place, s.Address)
		}
	}
}

func (c checkout) path(name string) string { return filepath.Join(c.dir, name) }

// touched returns the files that were added, changed or removed, ignored ones and git's own included.
func (c checkout) touched(t *testing.T) (paths []string) {
	t.Helper()
	before, after := digests(t, c.truth.Repo), digests(t, c.dir)
	for path, sum := range after {
		if before[path] != sum {
			paths = append(paths, path)
		}
		delete(before, path)
	}
	for path := range before {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}

func digests(t *testing.T, dir string) map[string][sha256.Size]byte {
	t.Helper()
	sums := map[string][sha256.Size]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			sums[path] = sha256.Sum256([]byte(lab.Read(t, filepath.Join(dir, path))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sums
}
