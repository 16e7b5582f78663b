//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/e2e/internal/front"
	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

// testDrift takes production from its drift to an empty plan by takeover's own advice. It changes the account.
func testDrift(t *testing.T, c checkout) {
	c, _ = c.behind(t, front.Options{Trail: c.truth.Trail})
	doc := c.json(t, "drift", "--root=envs/prod")
	none(t, "file that drift touched", c.touched(t))
	none(t, "gap", doc.Gaps)
	got, steps := map[string]string{}, map[string][]string{}
	for _, change := range doc.Changes {
		got[change.Address], steps[change.Address] = fmt.Sprint(change.Action, " ", change.Cause, " ", change.Batch, " ", change.Recommendation), change.Steps
		if change.ChangedBy != nil {
			got[change.Address] += " " + change.ChangedBy.User
		}
	}
	same(t, "the changes", map[string]string{
		"aws_security_group.web":      "update cloud 1 revert contractor",
		"aws_instance.web":            "update cloud 2 adopt oncall",
		"aws_sqs_queue.jobs":          "update cloud 2 adopt",
		"aws_iam_policy.uploader":     "create code 2 investigate",
		"aws_s3_bucket_policy.assets": "create code 2 investigate",
		"aws_db_instance.primary":     "replace code 4 defer",
		"aws_s3_bucket.exports":       "delete code 4 investigate",
		"aws_sns_topic.alerts":        "create cloud 4 investigate",
	}, got)

	// One faulty policy has a single right correction, and the other needs a person's.
	c.run(t, "policy", "--fix")
	uploads := c.path("envs/prod/uploads.tf")
	principal := regexp.MustCompile(`principals \{\s+type += "AWS"[^}]+\}`)
	lab.Write(t, uploads, principal.ReplaceAllString(lab.Read(t, uploads), ""))
	doc = c.json(t, "drift", "--root=envs/prod")

	root := c.path("envs/prod")
	c.lab.Terraform(t, root, "init")
	before := c.lab.Show(t, root)
	for _, batch := range doc.Drift.Batches {
		for _, step := range batch.Steps {
			// The lab has no AWS CLI, and one plan at the end stands for those in between.
			if _, command, _ := strings.Cut(step, "\n"); command != "" && !strings.HasPrefix(command, "aws ") && !strings.HasPrefix(command, "takeover drift") {
				if err := c.lab.Shell(t, "cd '"+c.dir+"'", command); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	// The two to investigate: the bucket is still wanted, and so is the topic.
	at := slices.IndexFunc(steps["aws_s3_bucket.exports"], func(step string) bool { return strings.Contains(step, "\nremoved {") })
	if at < 0 {
		t.Fatalf("no removed block in %q", steps["aws_s3_bucket.exports"])
	}
	_, removed, _ := strings.Cut(steps["aws_s3_bucket.exports"][at], "\n")
	lab.Write(t, c.path("envs/prod/removed.tf"), removed+"\n")
	after := c.lab.Apply(t, root, "-target=aws_s3_bucket.exports", "-target=aws_sns_topic.alerts")

	for address, action := range planned(t, c.lab, root) {
		if action != "no-op" {
			t.Errorf("the plan would still %s %s", action, address)
		}
	}
	none(t, "change", c.json(t, "drift", "--root=envs/prod", "--fail-on=low").Changes)
	same(t, "the database's encryption", before["aws_db_instance.primary"].Get("storage_encrypted"), after["aws_db_instance.primary"].Get("storage_encrypted"))
	buckets := c.json(t, "inventory", "--region=us-east-1", "--type=aws_s3_bucket").Resources
	if len(where(buckets, func(r result.Resource) bool { return r.ID == "acme-prod-exports" && r.Status == result.Unmanaged })) != 1 {
		t.Error("the exports bucket did not survive")
	}
}
