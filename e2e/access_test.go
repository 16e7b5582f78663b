//go:build e2e

package e2e

import (
	"testing"

	"github.com/takeover/takeover/e2e/internal/front"
	"github.com/takeover/takeover/pkg/result"
)

func testAccess(t *testing.T, c checkout) {
	doc := c.json(t, "access")
	held := where(doc.Credentials, func(key result.Credential) bool {
		return key.User == "deploy" && key.Active && key.Address == "aws_iam_access_key.deploy"
	})
	same(t, "the deploy user's keys", 1, len(held))
	var found []string
	for _, f := range doc.Findings {
		found = append(found, f.Rule+" on "+f.Subject)
	}
	same(t, "findings", []string{"access.admin-user on contractor", "access.no-mfa on contractor", "access.root-mfa on root user"}, found)
	none(t, "gap", unexplained(doc.Gaps))

	blind, _ := c.behind(t, front.Options{Deny: "^iam:"})
	doc = blind.json(t, "access")
	none(t, "finding without IAM", doc.Findings)
	if doc.Access.Root != nil || doc.Access.Users != nil || len(doc.Gaps) == 0 {
		t.Errorf("a denied IAM must be gaps alone: %+v, %+v", doc.Access, doc.Gaps)
	}
}
