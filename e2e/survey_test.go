//go:build e2e

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/e2e/internal/acme"
	"github.com/takeover/takeover/pkg/result"
)

// complete are the types whose every unmanaged resource is planted, so that any other is a false alarm.
var complete = strings.Fields(`aws_vpc aws_subnet aws_instance aws_security_group aws_ebs_volume aws_route aws_route_table
	aws_route_table_association aws_internet_gateway aws_launch_template aws_autoscaling_group aws_s3_bucket aws_iam_role
	aws_iam_user aws_iam_policy aws_iam_role_policy aws_iam_role_policy_attachment aws_sns_topic aws_sqs_queue aws_dynamodb_table
	aws_db_instance aws_db_subnet_group aws_cloudwatch_log_group aws_ssm_parameter aws_secretsmanager_secret`)

func testRoots(t *testing.T, c checkout) {
	doc := c.json(t, "roots")
	var paths []string
	for _, root := range doc.Roots {
		paths = append(paths, root.Path)
	}
	same(t, "roots", []string{"envs/prod", "envs/staging", "tools"}, paths)

	owners := map[string]string{}
	for _, state := range doc.States {
		owners[state.Location] = state.Root + " " + state.Workspace
		if state.Orphan {
			owners[state.Location] = state.Root + "orphan"
		}
	}
	same(t, "states", map[string]string{
		"s3://acme-tfstate/prod/terraform.tfstate":          "envs/prod default",
		"s3://acme-tfstate-staging/staging.tfstate":         "envs/staging default",
		"s3://acme-tfstate-staging/env:/qa/staging.tfstate": "envs/staging qa",
		"tools/terraform.tfstate":                           "tools default",
		"s3://acme-tfstate/retired/billing.tfstate":         "orphan",
	}, owners)
}

func testInventory(t *testing.T, c checkout) {
	doc := c.run(t, "inventory", regions, "--fail-on=low", "--format=json").Document(t, 2)
	none(t, "gap", unexplained(doc.Gaps))
	var seen []acme.Row
	var managed []string
	for _, r := range doc.Resources {
		seen = append(seen, acme.Row{Status: r.Status, Type: r.Type, ID: r.ID})
		if r.Status == result.Managed && r.Address != "" {
			managed = append(managed, r.Address)
		}
	}
	none(t, "not reported", where(c.truth.Resources, func(r acme.Row) bool { return !slices.Contains(seen, r) }))
	none(t, "false alarm", where(seen, func(r acme.Row) bool {
		alarm := r.Status == result.Missing || r.Status == result.Unmanaged && slices.Contains(complete, r.Type)
		return alarm && !slices.Contains(c.truth.Resources, r)
	}))
	same(t, "managed addresses", slices.Sorted(slices.Values(c.truth.Managed)), slices.Sorted(slices.Values(managed)))

	wantStatus(t, c.json(t, "inventory", "--region=us-east-1"), "aws_sns_topic.eu_alerts", result.Unchecked)
}

func findings(doc *result.Document, rule, subject string) []result.Finding {
	pattern := regexp.MustCompile(subject)
	return where(doc.Findings, func(f result.Finding) bool { return f.Rule == rule && pattern.MatchString(f.Subject) })
}

func testBackend(t *testing.T, c checkout) {
	doc := c.json(t, "backend")
	const neglected = `acme-tfstate($|/)`
	for rule, subject := range map[string]string{
		"backend.versioning": neglected, "backend.encryption": neglected, "backend.local": "tools", "state.orphan": "retired/billing",
	} {
		if len(findings(doc, rule, subject)) == 0 {
			t.Errorf("no %s on %s in %+v", rule, subject, doc.Findings)
		}
	}
	for _, rule := range []string{"backend.versioning", "backend.encryption", "backend.public"} {
		none(t, "finding on the sound backend", findings(doc, rule, "staging"))
	}
	none(t, "a lock table and a lock file both lock", findings(doc, "backend.locking", "envs/|acme-"))
}

func testSecrets(t *testing.T, c checkout) {
	listed := c.json(t, "secrets").Secrets
	for _, want := range c.truth.Secrets {
		rows := where(listed, func(s result.Secret) bool { return s.Address == want.Address && s.Source == want.Source })
		right := func(s result.Secret) bool {
			// Nobody revoked the replaced value, so whether it works is unknown, not false.
			live := s.Live == nil && !want.Live || s.Live != nil && *s.Live && want.Live
			return want.Source != result.SourceHistory || s.Commit == want.Commit && s.Replaced == want.Replaced && live
		}
		if !slices.ContainsFunc(rows, right) {
			t.Errorf("%s in %s: want commit %q, live %t, replaced %t; got %+v", want.Address, want.Source, want.Commit, want.Live, want.Replaced, rows)
		}
	}
	decoys := []string{"aws_ssm_parameter.log_level", "aws_dynamodb_table.carts", "aws_kms_key.data", "aws_instance.web"}
	none(t, "not a secret", where(listed, func(s result.Secret) bool { return slices.Contains(decoys, s.Address) }))
}
