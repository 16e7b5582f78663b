package tfconfig_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/tfconfig"
)

func TestWhatIsTooLargeIsAGapAndSpoilsNothingElse(t *testing.T) {
	squares := "locals {\n  l0 = [1, 2]\n"
	for i := range 40 {
		squares += fmt.Sprintf("  l%d = flatten([for x in local.l%d : local.l%[2]d])\n", i+1, i)
	}
	squares += "}\n"
	const huge, region = `tonumber("1e99999999")`, `provider "aws" { region = "${local.l40}" }`
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	for want, content := range map[string]files{
		"a/locals.tf:6":              {"a/locals.tf": squares, "a/main.tf": region},
		"a/locals.tf:1":              {"a/locals.tf": "locals { l40 = try(" + huge + ", 1) }", "a/main.tf": region},
		"a/terraform.tfvars:1":       {"a/terraform.tfvars": "n = 1e99999999", "a/main.tf": provider},
		"a/terraform.tfvars.json":    {"a/terraform.tfvars.json": `{"n": ` + deep + "}", "a/main.tf": provider},
		"a/numbers.auto.tfvars.json": {"a/numbers.auto.tfvars.json": `{"n": 1e99999999}`, "a/main.tf": provider},
		"a/terragrunt.hcl:1":         {"a/terragrunt.hcl": "inputs = { n = " + huge + " }"},
	} {
		content["b/main.tf"], content["a/vpc.tf"] = provider+vpc, vpc
		repo := load(t, content)
		if len(repo.Gaps) != 1 || repo.Gaps[0].Scope != want || repo.Gaps[0].Fix == "" {
			t.Errorf("%s: got %+v", want, repo.Gaps)
		}
		if len(repo.Roots) != 2 || repo.Roots[1].Providers[0].Region != "us-east-1" {
			t.Errorf("%s: the other root was not read", want)
		}
	}
}

func TestFunctionsSettleARegion(t *testing.T) {
	const variable = "variable \"c\" {\n  type = object({region = optional(string, \"eu-west-2\")})\n  default = {}\n}\n"
	for expr, want := range map[string]string{
		`format("eu-%s-1", coalesce("", replace("east", "ea", "we")))`: "eu-west-1",
		`try(var.c.region, "us-east-1")`:                               "eu-west-2",
		`try(var["c"].region, "us-east-1")`:                            "",
		`try(data.aws_region.x.name, "us-east-1")`:                     "",
	} {
		repo := load(t, files{"main.tf": variable + "provider \"aws\" { region = " + expr + " }\n"})
		if got := repo.Roots[0].Providers[0].Region; got != want {
			t.Errorf("%s is %q, want %q", expr, got, want)
		}
	}
}

func TestARunsVariablesHaveTerraformsPrecedence(t *testing.T) {
	const code = "provider \"aws\" { region = var.r }\nvariable \"r\" { default = \"us-east-1\" }\n"
	environment := []string{"r=sa-east-1", "TF_VAR_r=eu-west-1"}
	loaded, optional := files{"terraform.tfvars": `r = "eu-west-2"`}, files{"a.tfvars": `r = "eu-west-3"`, "b.tfvars": `r = "us-west-1"`}
	for i, c := range []struct {
		content files
		given   tfconfig.Variables
		want    string
	}{
		{files{}, tfconfig.Variables{Environment: environment}, "eu-west-1"},
		{loaded, tfconfig.Variables{Environment: environment}, "eu-west-2"},
		{optional, tfconfig.Variables{Environment: environment}, ""},
		{optional, tfconfig.Variables{Files: []string{"a.tfvars"}}, "eu-west-3"},
		{optional, tfconfig.Variables{Files: []string{"a.tfvars"}, Assignments: []string{"r=us-west-2"}}, "us-west-2"},
	} {
		c.content["main.tf"] = code
		repo := load(t, c.content)
		for j, name := range c.given.Files {
			c.given.Files[j] = filepath.Join(repo.Dir, name)
		}
		repo.SetVariables(".", c.given)
		if contents, err := repo.Contents("."); err != nil || contents.Providers[0].Region != c.want {
			t.Errorf("%d: got %+v, %v; want %q", i, contents.Providers, err, c.want)
		}
	}
}
