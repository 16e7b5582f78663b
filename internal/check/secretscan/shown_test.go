package secretscan_test

import (
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/git/gittest"
	"github.com/takeover/takeover/internal/state/tfstate"
)

func TestAWeakPasswordIsNotMaskedInANameThatTheCheckoutShows(t *testing.T) {
	const weak = "payments-prod"
	for _, c := range []struct {
		password, file, code string
		shown                bool
	}{
		{weak, "PW/main.tf", "", true},
		{weak, "PW.tf", "", true},
		{weak, "main.tf", `module "PW" {}`, true},
		{weak, "main.tf", `resource "aws_s3_bucket" "b" { bucket = "PW-logs" }`, true},
		{weak, "main.tf", `resource "aws_sqs_queue" "q" { for_each = toset(["PW"]) }`, true},
		{weak, "main.tf", `variable "env" { default = "PW" }`, true},
		{weak, "main.tf", `locals { sizes = { PW = 1 } }`, true},
		{"Payments-Prod", weak + "/main.tf", "", true},
		{weak, "main.tf", "", false},
		{weak, "main.tf", `resource "aws_db_instance" "d" { password = "PW" }`, false},
		{weak, "main.tf", `locals { database_url = "postgres://app:PW@db/app" }`, false},
		{generated("a"), "PW/main.tf", "", false},
	} {
		r := gittest.New(t)
		r.Write(strings.ReplaceAll(c.file, "PW", c.password), strings.ReplaceAll(c.code, "PW", c.password)+"\n")
		repo, err := tfconfig.Load(t.Context(), r.Dir, tfconfig.Options{})
		if err != nil {
			t.Fatal(err)
		}
		states := []tfstate.Stored{stored(t, "prod", stateText("l", database(c.password)))}
		verdict := secretscan.Judge(secretscan.Input{States: states, Repository: repo})
		name := c.password + "-tfstate"
		if got := verdict.Redact(name); (got == name) != c.shown || verdict.IsName(c.password) != c.shown || len(verdict.Secrets) != 1 {
			t.Errorf("%s with %s: got %q and %d rows", c.file, c.code, got, len(verdict.Secrets))
		}
		if mask := verdict.MaskNames(); (mask != nil) != c.shown || c.shown && mask(name) != "(secret)-tfstate" {
			t.Errorf("%s with %s: accept blocks with (secret) would not match", c.file, c.code)
		}
	}
}
