package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/cli/demo"
	"github.com/takeover/takeover/pkg/result"
)

// splitExample moves the example's network root, whose state is in the shared bucket, into a repository of its own.
func splitExample(t *testing.T) (estate *demo.Example, other string) {
	t.Helper()
	estate, other = example(t), filepath.Join(t.TempDir(), "edge")
	if err := cmp.Or(os.Mkdir(other, 0o700), os.Rename(filepath.Join(estate.Dir, "network"), filepath.Join(other, "vpc"))); err != nil {
		t.Fatal(err)
	}
	return estate, other
}

func surveyed(t *testing.T, estate *demo.Example, args ...string) (doc result.Document) {
	t.Helper()
	code, stdout, stderr := runAgainst(t, estate.AWS, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &doc); code != exitRan || err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	if strings.Contains(stdout, t.Name()) {
		t.Errorf("the way to a repository is printed:\n%s", stdout)
	}
	return doc
}

func TestOneRepositorysOrphanIsAnothersState(t *testing.T) {
	estate, other := splitExample(t)
	alone, both := surveyed(t, estate, "audit", "--no-write", estate.Dir), surveyed(t, estate, "audit", "--no-write", estate.Dir, other)
	i := slices.IndexFunc(both.States, func(s result.State) bool { return s.Repository == "edge" && s.Root == "vpc" && !s.Orphan })
	if i < 0 {
		t.Fatalf("edge has no state: %+v", both.States)
	}
	location := both.States[i].Location
	orphaned := func(f result.Finding) bool { return f.Rule == "state.orphan" && f.Subject == location }
	if !slices.ContainsFunc(alone.Findings, orphaned) || slices.ContainsFunc(both.Findings, orphaned) {
		t.Errorf("%s should be an orphan only without edge", location)
	}
	if !slices.ContainsFunc(both.Resources, func(r result.Resource) bool { return r.State == location && r.Repository == "edge" }) {
		t.Error("edge holds no resource")
	}
}

func TestEachRepositorysDecisionsCount(t *testing.T) {
	estate, other := splitExample(t)
	noHistory := func(g result.Gap) bool { return strings.Contains(g.Scope, "git history") }
	gaps := surveyed(t, estate, "secrets", other).Gaps
	rows := surveyed(t, estate, "inventory", estate.Dir, other).Resources
	rows = slices.DeleteFunc(rows, func(r result.Resource) bool { return r.Status != result.Unmanaged })
	config := fmt.Sprintf("accept \"gap\" %q { reason = \"an export\" }\nmanual %q %q { reason = \"by hand\" }\n",
		gaps[slices.IndexFunc(gaps, noHistory)].ID, rows[0].Type, rows[0].ID)
	if err := cmp.Or(os.Mkdir(other+"/.takeover", 0o700), os.WriteFile(other+"/.takeover/config.hcl", []byte(config), 0o600),
		os.WriteFile(other+"/.driftignore", []byte("aws_ebs_volume.*\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	doc := surveyed(t, estate, "audit", "--no-write", estate.Dir, other)
	if g := doc.Gaps[slices.IndexFunc(doc.Gaps, noHistory)]; g.Repository != "edge" || g.Accepted != "an export" {
		t.Errorf("the gap that edge accepted is %+v", g)
	}
	if !slices.ContainsFunc(doc.Resources, func(r result.Resource) bool { return r.ID == rows[0].ID && r.Status == result.Manual }) {
		t.Errorf("%s is not manual", rows[0].ID)
	}
	if !slices.ContainsFunc(doc.Resources, func(r result.Resource) bool { return r.Ignored == ".driftignore:1" && r.Repository == "edge" }) {
		t.Error("edge's .driftignore covers nothing")
	}
}

func TestImportWritesIntoTheOtherRepository(t *testing.T) {
	estate, other := splitExample(t)
	doc := surveyed(t, estate, "import", "--blocks-only", "--force", "--root", "vpc", estate.Dir, other)
	if len(doc.Imports) == 0 || doc.Imports[0].Repository != "edge" || filepath.Dir(doc.Imports[0].File) != "vpc" {
		t.Fatalf("imports: %+v", doc.Imports)
	}
	if _, err := os.Stat(filepath.Join(other, doc.Imports[0].File)); err != nil {
		t.Error(err)
	}
}
