package cli

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/aws/awstest"
)

func TestPolicyAsksAWSOnlyToValidateAndMasksSecrets(t *testing.T) {
	dir, secret := t.TempDir(), rand.Text()
	for name, text := range map[string]string{
		"main.tf": `resource "aws_iam_policy" "p" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "allow", Action = "s3:GetObject", Resource = "` + secret + `" }] })
}
provider "aws" {}`,
		"terraform.tfstate": `{"version": 4, "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "aws_db_instance", "name": "db",
			"instances": [{"attributes": {"id": "db", "password": "` + secret + `"}}]}]}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, flag := range []string{"--all", "--fix", "--validate"} {
		var out strings.Builder
		var calls []string
		aws := awstest.Transport{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls = append(calls, awstest.Operation(r))
			fmt.Fprintf(w, `{"findings": [{"findingType": "ERROR", "issueCode": "NEW", "findingDetails": "about %s"}]}`, secret)
		})}
		code := (&app{Streams: Streams{Out: &out, Err: &out}, transport: aws}).run(t.Context(), []string{"policy", dir, flag})
		wantCalls, wantRule := "", "policy.arn"
		if flag == "--validate" {
			wantCalls, wantRule = "ValidatePolicy", "policy.analyzer-error"
		}
		if printed := out.String(); code != exitRan || strings.Join(calls, " ") != wantCalls || !strings.Contains(printed, wantRule) || strings.Contains(printed, secret) {
			t.Errorf("%s: exit %d after %v:\n%s", flag, code, calls, printed)
		}
	}
}
