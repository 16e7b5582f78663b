package pullrequest

import (
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/git/gittest"
)

func TestAFilteredFileIsNotCommittedInClear(t *testing.T) {
	const rule = "vpc.tf filter=crypt\n"
	for name, arrange := range map[string]func(*gittest.Repo){
		"committed":   func(r *gittest.Repo) { r.Commit(".gitattributes", rule) },
		"uncommitted": func(r *gittest.Repo) { r.Write("prod/.gitattributes", rule) },
		"private":     func(r *gittest.Repo) { r.Write(".git/info/attributes", rule) },
		"removed here": func(r *gittest.Repo) {
			r.Commit(".gitattributes", rule)
			r.Write(".gitattributes", "")
		},
	} {
		r := newRepo(t)
		arrange(r)
		b, err := Prepare(t.Context(), r.Dir, "new")
		if err != nil {
			t.Fatal(err)
		}
		if err := b.CheckFilters(t.Context(), "prod/imports.tf"); err != nil {
			t.Errorf("%s: a file without a filter: %v", name, err)
		}
		_, err = b.Commit(t.Context(), proposal(""))
		if err == nil || !strings.Contains(err.Error(), `prod/vpc.tf through the filter "crypt"`) || r.Git("branch", "--list", "new") != "" {
			t.Errorf("%s: %v", name, err)
		}
	}
}
