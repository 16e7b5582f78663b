package tfconfig_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/text/shell"
)

func located(repo *tfconfig.Repository) string {
	var words []string
	for _, root := range repo.Roots {
		for _, target := range root.Backend.Targets {
			if target.S3 != nil {
				words = append(words, target.S3.Bucket+"/"+target.S3.Key)
			} else if target.Local != nil {
				words = append(words, target.Local.Path)
			}
		}
		if !root.Backend.Unresolved.IsZero() && root.Backend.Fix != "" {
			words = append(words, "?")
		}
	}
	return strings.Join(words, " ")
}

func location(bucket, key string) string { return fmt.Sprintf("bucket = %q\nkey = %q\n", bucket, key) }

func TestS3Settings(t *testing.T) {
	repo := load(t, files{"main.tf": backend("s3", location("b", "k"), `region = "eu-west-1"`, `encrypt = "true"`, `use_lockfile = false`,
		`workspace_key_prefix = ""`, `lock_table = "t"`, `profile = "p"`, `kms_key_id = "m"`,
		`assume_role { role_arn = "r" }`, `endpoints = { s3 = "e" }`)})
	want := tfconfig.Backend{Type: "s3", File: "main.tf", Line: 2, Targets: []tfconfig.Target{{S3: &tfconfig.S3{
		Bucket: "b", Key: "k", Region: "eu-west-1", Encrypt: new(true), UseLockfile: new(false),
		LockTable: "t", Profile: "p", KMSKeyID: "m", RoleARN: "r", Endpoint: "e",
	}}}}
	if diff := cmp.Diff(want, repo.Roots[0].Backend, cmpopts.EquateErrors()); diff != "" {
		t.Error(diff)
	}
	repo = load(t, files{"main.tf": backend("s3", `key = "k"`), "prod.hcl": `bucket = "b"`})
	partial := []tfconfig.Target{{
		Source: "prod.hcl", Settings: []shell.Word{{Text: "prod.hcl"}},
		S3: &tfconfig.S3{Bucket: "b", Key: "k", WorkspacePrefix: "env:", Partial: true},
	}}
	if diff := cmp.Diff(partial, repo.Roots[0].Backend.Targets); diff != "" {
		t.Error(diff)
	}
}

func TestLocatingStates(t *testing.T) {
	empty := backend("s3")
	for name, c := range map[string]struct {
		content files
		want    string
	}{
		"one a sibling": {files{
			"a.tf": empty, "dev": location("d", "k"), "env/prod/s3.conf": location("p", "k"), "copy": location("d", "k"),
		}, "d/k p/k"},
		"no sibling":        {files{"a.tf": empty, "backend.md": location("d", "k") + "Some prose."}, "?"},
		"example":           {files{"a.tf": empty, "backend.hcl.example": location("d", "k")}, "?"},
		"placeholder":       {files{"a.tf": empty, "backend.hcl": location("<bucket>", "k")}, "?"},
		"half a sibling":    {files{"a.tf": empty, "a.hcl": location("d", "k"), "b.hcl": `bucket = "p"`}, "d/k ?"},
		"broken sibling":    {files{"a.tf": empty, "a.hcl": location("d", "k"), "b.backend": `bucket = "p`}, "d/k ?"},
		"encrypted sibling": {files{"a.tf": empty, "a.hcl": location("d", "k"), "b.backend": "\x00GITCRYPT"}, "d/k ?"},
		"variable values":   {files{"a.tf": backend("s3", `key = "k"`) + `variable "bucket" {}`, "prod.tfvars": `bucket = "assets"`}, "?"},
		"another's sibling": {files{"a.tf": empty, "b/a.tf": empty, "b/backend.hcl": location("b", "k")}, "? b/k"},
		"literal and more":  {files{"a.tf": backend("s3", location("b", "k")), "prod.backend": `bucket = "p"`}, "b/k p/k"},
		"variable bucket":   {files{"a.tf": backend("s3", `bucket = var.b`, `key = "k"`)}, "?"},
		"variable prefix":   {files{"a.tf": backend("s3", location("b", "k"), `workspace_key_prefix = var.p`)}, "?"},
		"broken block":      {files{"a.tf": backend("s3", location("b", "k"), `workspace_key_prefix "p"`)}, "b/k ?"},
		"two blocks":        {files{"a.tf": empty, "b.tf": backend("s3", location("b", "k"))}, "b/k ?"},
		"override": {files{
			"r/z.tf": backend("s3", location("b", "k")), "r/a_override.tf": backend("local", `path = "../s/r.tfstate"`),
		}, "s/r.tfstate"},
	} {
		if got := located(load(t, c.content)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBackendConfig(t *testing.T) {
	dir := write(t, files{
		"a/main.tf": backend("s3"), "a/dev.hcl": location("dev", "a"), "a/prod.hcl": location("prod", "a"),
		"b/main.tf": backend("s3"), "b/key.hcl": `key = "b"`,
		"c/main.tf": backend("s3", location("own", "c")),
	})
	t.Chdir(write(t, files{"here.hcl": location("here", "k"), "bad.hcl": "bucket = hunter2 x", "empty.hcl": ""}))
	for _, c := range []struct{ roots, flags, want string }{
		{"", "prod.hcl", "prod/a dev/a ? own/c"},
		{"", filepath.Join(dir, "a/prod.hcl"), "prod/a dev/a ? own/c"},
		{"", "bucket=x", "x/a x/b own/c"},
		{"b", "here.hcl key=z", "dev/a prod/a here/z own/c"},
		{"./c/", "key=z", "dev/a prod/a ? own/z"},
		{filepath.Join(dir, "c"), "assume_role={role_arn=\"r\"}", "dev/a prod/a ? own/c"},
		{"", "here.hcl", "gives a and b the same state"},
		{"", "absent.hcl", "absent.hcl: file does not exist"},
		{"a", "bad.hcl", "bad.hcl:1 is not valid HCL"},
		{"a", "empty.hcl", "holds no settings"},
		{"a", "hunter2=", "number 1 does not name a setting"},
		{"d", "", "choose from: a, b, c"},
	} {
		repo, err := tfconfig.Load(t.Context(), dir, tfconfig.Options{
			Roots: strings.Fields(c.roots), BackendConfig: strings.Fields(c.flags),
		})
		if err != nil {
			if !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%+v: got %v", c, err)
			}
		} else if got := located(repo); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
