package statestore

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/tfconfig"
)

func TestPullRunsOnlyWhereItWritesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fake terraform is a shell script")
	}
	const (
		gcs        = `"gcs" {;bucket = "b";prefix = "app";}`
		azure      = `"azurerm" {;storage_account_name = "a";container_name = "c";key = "k";}`
		azureCache = `"azurerm","config":{"storage_account_name":"a","container_name":"c","key":"k"}`
	)
	for name, c := range map[string]struct {
		block, cache, version string
		// code is what Terraform must be given. If it is empty, init must not run, and fix is in the gap.
		code, fix string
	}{
		"consul":          {block: `"consul" {;path = "p";lock = true;}`, code: "lock = false"},
		"pg":              {block: `"pg" {}`, code: "skip_index_creation = true skip_schema_creation = true skip_table_creation = true"},
		"new gcs":         {block: gcs, fix: "gcloud storage cat gs://b/app/default.tfstate"},
		"initialised gcs": {block: gcs, cache: `"gcs","config":{"bucket":"b","prefix":"app","credentials":null}`, code: `"app"`},
		"moved gcs":       {block: gcs, cache: `"gcs","config":{"bucket":"b","prefix":"old"}`, fix: "gcloud"},
		"another backend": {block: gcs, cache: `"oss","config":{"bucket":"b","prefix":"app"}`, fix: "gcloud"},
		"completed by a flag": {
			block: `"gcs" {;bucket = "b";}`, cache: `"gcs","config":{"bucket":"b","prefix":"app"}`, fix: "gs://b/default.tfstate",
		},
		"azure":     {block: azure, cache: azureCache, version: "1.9.0", code: `"k"`},
		"old azure": {block: azure, cache: azureCache, version: "0.14.11", fix: "--account-name a --container-name c --name k"},
		"any cluster": {
			block: `"kubernetes" {;secret_suffix = "s";}`, cache: `"kubernetes","config":{"secret_suffix":"s"}`,
			fix: "tfstateSecretSuffix=s",
		},
		"one cluster": {
			block: `"kubernetes" {;secret_suffix = "s";config_context = "c";}`,
			cache: `"kubernetes","config":{"secret_suffix":"s","config_context":"c"}`, code: `"s"`,
		},
		"swift":   {block: `"swift" {;container = "c";}`, cache: `"swift","config":{"container":"c"}`, fix: "save --file - c tfstate.tf"},
		"unknown": {block: `"future" {}`, cache: `"future","config":{}`, fix: "state pull"},
	} {
		files := map[string]string{"app/main.tf": "terraform {\nbackend " + strings.ReplaceAll(c.block, ";", "\n") + "\n}\n"}
		if c.cache != "" {
			files["app/.terraform/terraform.tfstate"] = `{"version":3,"backend":{"type":` + c.cache + `}}`
		}
		repo, err := tfconfig.Load(t.Context(), repository(t, files).Dir, tfconfig.Options{})
		if err != nil {
			t.Fatal(err)
		}
		program := filepath.Join(t.TempDir(), "terraform")
		script := `#!/bin/sh
case "$*" in
version) echo 'Terraform v` + c.version + `';;
version*) echo '{"terraform_version": "1.9.0"}';;
init*) cp backend.tf "$0.given";;
"workspace list"*) echo '* default';;
esac`
		if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		found := Read(t.Context(), Options{Repository: repo, Terraform: program})
		given, _ := os.ReadFile(program + ".given")
		if code := strings.Join(strings.Fields(string(given)), " "); (code == "") != (c.code == "") || !strings.Contains(code, c.code) {
			t.Errorf("%s: Terraform was given %q", name, code)
		}
		if gaps := found.Gaps; c.fix != "" && (len(gaps) != 1 || !strings.Contains(gaps[0].Fix, c.fix)) {
			t.Errorf("%s: %+v", name, gaps)
		}
	}
}
