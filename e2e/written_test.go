//go:build e2e

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/e2e/internal/acme"
	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

var timeStamp = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?`)

func testReport(t *testing.T, c checkout) {
	const report = "INFRA-STATE.md"
	c.json(t, "audit", regions)
	page := lab.Read(t, c.path(report))
	for _, word := range []string{"legacy-app", "prod-alerts", "acme-tfstate", "acme-locks", "aws_iam_access_key.deploy"} {
		if !strings.Contains(strings.ReplaceAll(page, `\`, ""), word) {
			t.Errorf("%s does not name %s", report, word)
		}
	}
	for _, heading := range []string{"Scope", "Drift", "State", "Credentials", "Takeover"} {
		if !regexp.MustCompile(`(?m)^##+ .*` + heading).MatchString(page) {
			t.Errorf("%s lacks the heading %s", report, heading)
		}
	}
	none(t, "a pipe in a name splits a cell", regexp.MustCompile(`(?m)^\|.*Cron box \|.*`).FindAllString(page, -1))

	const note = "Ask the payments team before touching the database."
	lab.Write(t, c.path(report), page+"\n"+note+"\n")
	rerun := func() string {
		c.json(t, "audit", regions)
		return timeStamp.ReplaceAllString(lab.Read(t, c.path(report)), "")
	}
	second, third := rerun(), rerun()
	same(t, "the report after a rerun", second, third)
	same(t, "copies of a person's note", 1, strings.Count(third, note))

	written := c.touched(t)
	same(t, "files written", []string{".takeover/baseline.json", report}, written)
	for _, name := range written {
		c.noSecret(t, name, lab.Read(t, c.path(name)))
	}
}

func testBlocks(t *testing.T, c checkout) {
	imports := c.json(t, "import", "--blocks-only", "--root=envs/prod", regions).Imports
	var offered []acme.Row
	for _, block := range imports {
		offered = append(offered, acme.Row{Status: result.Unmanaged, Type: block.Type, ID: strings.TrimSuffix(block.ID, "@eu-west-1")})
	}
	// Importing the backend into a state that it stores is a matter of taste.
	backend := []string{"acme-tfstate", "acme-tfstate-staging", "acme-locks"}
	none(t, "no import block", where(c.truth.Resources, func(r acme.Row) bool {
		return r.Status == result.Unmanaged && !slices.Contains(backend, r.ID) && !slices.Contains(offered, r)
	}))
	none(t, "wrong import block", where(offered, func(r acme.Row) bool {
		return slices.Contains(complete, r.Type) && !slices.Contains(c.truth.Resources, r)
	}))
	if !slices.ContainsFunc(imports, func(i result.Import) bool { return i.Address == "aws_security_group.legacy_app" }) {
		t.Errorf("addresses must come from names, got %+v", imports)
	}

	written := c.touched(t)
	if len(written) != 1 || !strings.HasPrefix(written[0], "envs/prod/") {
		t.Fatalf("want one new file in envs/prod, got %q", written)
	}
	c.lab.Terraform(t, c.dir, "fmt", "-check", written[0])
	c.lab.CheckImports(t, c.path("envs/prod"), imports)
}
