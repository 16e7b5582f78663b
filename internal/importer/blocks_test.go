package importer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/importer"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

const provider = "provider \"aws\" { region = \"us-east-1\" }\n"

// checkout is a root in a temporary directory.
type checkout struct {
	*testing.T
	dir string
}

func newCheckout(t *testing.T, code string) checkout {
	c := checkout{t, t.TempDir()}
	c.write("main.tf", provider+code)
	return c
}

func (c checkout) write(name, text string) {
	if err := os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600); err != nil {
		c.Fatal(err)
	}
}

func (c checkout) imports() string {
	data, _ := os.ReadFile(filepath.Join(c.dir, "imports.tf"))
	return string(data)
}

func (c checkout) try(workspace string, rows ...result.Resource) (importer.Outcome, error) {
	repo, err := tfconfig.Load(c.Context(), c.dir, tfconfig.Options{})
	if err != nil {
		c.Fatal(err)
	}
	return importer.WriteBlocks(repo, repo.Roots[0], rows, workspace, shell.Root{Workspace: workspace})
}

// expect runs an import, and compares each row's file and address.
func (c checkout) expect(rows []result.Resource, added int, want ...string) {
	c.Helper()
	outcome, err := c.try("", rows...)
	var got []string
	for _, entry := range outcome.Imports {
		got = append(got, entry.File+" "+entry.Address)
	}
	if err != nil || !slices.Equal(got, want) || outcome.Added != added || (outcome.File == "") != (added == 0) {
		c.Fatalf("got %q, %d added to %q, %v; want %q, %d added", got, outcome.Added, outcome.File, err, want, added)
	}
}

func vpc(id, name, region string) result.Resource {
	return result.Resource{Status: result.Unmanaged, Type: "aws_vpc", ID: id, Name: name, Region: region}
}

func TestRerunKeepsEdits(t *testing.T) {
	c := newCheckout(t, "")
	rows := []result.Resource{vpc("vpc-1", "app", "us-east-1"), vpc("vpc-2", "dr", "eu-west-1")}
	c.expect(rows, 2, "imports.tf aws_vpc.app", "imports.tf aws_vpc.dr")
	if !strings.Contains(c.imports(), "terraform plan -generate-config-out") {
		t.Error("the header lacks the next step")
	}
	edited := strings.NewReplacer("aws_vpc.app", "aws_vpc.mine", "\n", "\r\n").Replace(c.imports()) + "# Ask Ops."
	c.write("imports.tf", edited)
	c.expect(rows, 0, "imports.tf aws_vpc.mine", "imports.tf aws_vpc.dr")
	c.expect(append(rows, vpc("vpc-3", "dr", "eu-west-1")), 1, "imports.tf aws_vpc.mine", "imports.tf aws_vpc.dr", "imports.tf aws_vpc.dr_vpc_3")
	if got := c.imports(); !strings.HasPrefix(got, edited+"\r\n") || strings.Count(got, "\n") != strings.Count(got, "\r\n") {
		t.Errorf("got %q", got)
	}
}

func TestPeoplesBlocksAndNames(t *testing.T) {
	c := newCheckout(t, `resource "aws_vpc" "main" {}`)
	const theirs = `import {
  for_each = toset(["vpc-1"])
  to       = module.net[each.key].aws_vpc.this
  id       = each.value
}`
	c.write("imports.tf", theirs)
	rows := []result.Resource{
		vpc("vpc-1", "", "eu-west-1"), vpc("vpc-2", "main", "us-east-1"), vpc("vpc-3", "old", "us-east-1"),
		{Status: result.Managed, Type: "aws_vpc", ID: "vpc-4", Address: "aws_vpc.old"},
	}
	want := []string{"imports.tf module.net[each.key].aws_vpc.this", "takeover_imports.tf aws_vpc.main_vpc_2", "takeover_imports.tf aws_vpc.old_vpc_3"}
	c.expect(rows, 2, want...)
	c.expect(rows, 0, want...)
	if c.imports() != theirs {
		t.Error("a person's file was changed")
	}
}

func TestOldProviderGetsOneAlias(t *testing.T) {
	c := newCheckout(t, "terraform {\nrequired_providers { aws = \"< 6\" }\n}")
	rows := []result.Resource{vpc("vpc-1", "a", "eu-west-1"), vpc("vpc-2", "b", "eu-west-1")}
	c.expect(rows[:1], 1, "imports.tf aws_vpc.a")
	c.expect(rows, 1, "imports.tf aws_vpc.a", "imports.tf aws_vpc.b")
	if got := c.imports(); strings.Count(got, `provider "aws"`) != 1 || strings.Count(got, "= aws.eu_west_1") != 2 {
		t.Errorf("got\n%s", got)
	}
}

func TestWorkspacesAreNotMixed(t *testing.T) {
	c := newCheckout(t, "")
	for _, id := range []string{"vpc-1", "vpc-2"} {
		if _, err := c.try("qa\n}", vpc(id, "", "")); err != nil {
			t.Fatal(err)
		}
	}
	before := c.imports()
	if strings.Count(before, `workspace "qa\n}" only`) != 1 {
		t.Errorf("got\n%s", before)
	}
	if _, err := c.try("prod", vpc("vpc-3", "", "")); err == nil || c.imports() != before {
		t.Errorf("another workspace: got %v", err)
	}
}

func TestNothingIsWritten(t *testing.T) {
	c := newCheckout(t, "")
	c.expect(nil, 0)
	c.write("broken.tf", "\nresource {")
	if _, err := c.try("", vpc("vpc-1", "", "")); err == nil || !strings.Contains(err.Error(), "broken.tf:2") {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(c.dir); len(entries) != 2 {
		t.Errorf("got %v", entries)
	}
}
