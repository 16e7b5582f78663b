package tfconfig_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/takeover/takeover/internal/code/tfconfig"
)

func TestProviderRegion(t *testing.T) {
	const code = "provider \"aws\" { region = local.region }\nlocals { region = \"${var.region}\" }\nvariable \"region\" { default = \"us-east-1\" }\n"
	for i, c := range []struct {
		content files
		want    string
	}{
		{files{}, "us-east-1"},
		{files{"terraform.tfvars": `region = "eu-west-1"`}, "eu-west-1"},
		{files{"terraform.tfvars": `region = "eu-west-1"`, "a.auto.tfvars.json": `{"region": "eu-west-2"}`}, "eu-west-2"},
		{files{"env/prod.tfvars": `region = "eu-west-1"`}, ""},
		{files{"env/prod.tfvars": `region = "us-east-1"`}, "us-east-1"},
		{files{"terraform.tfvars": "\x00GITCRYPT"}, ""},
		{files{"override.tf": `provider "aws" { region = "sa-east-1" }`}, "sa-east-1"},
	} {
		c.content["main.tf"] = code
		if got := load(t, c.content).Roots[0].Providers; !slices.Equal(got, []tfconfig.Provider{{Region: c.want}}) {
			t.Errorf("%d: got %+v, want %q", i, got, c.want)
		}
	}
}

func TestAliasWithOtherCredentials(t *testing.T) {
	got := load(t, files{"main.tf": `provider "aws" { profile = "a" }
provider "aws" {
  alias   = "same"
  profile =   "a"
}
provider "aws" {
  alias   = "dns"
  profile = "a"
  assume_role { role_arn = var.dns }
}`}).Roots[0].Providers
	if want := []tfconfig.Provider{{}, {Alias: "dns", OtherCredentials: true}, {Alias: "same"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestProviderVersion(t *testing.T) {
	requires := func(constraint string) string {
		return fmt.Sprintf("terraform {\nrequired_providers {\naws = { version = %q, configuration_aliases = [aws.x] }\n}\n}\n", constraint)
	}
	check := func(content files, want [2]int) {
		t.Helper()
		content["provider.tf"] = provider
		if root := load(t, content).Roots[0]; [2]int{root.ProviderMajor, root.ProviderMaxMajor} != want {
			t.Errorf("%v: got %+v, want %v", content, root, want)
		}
	}
	for constraint, want := range map[string][2]int{
		"~> 5.1": {5, 5}, "4.67.0": {4, 4}, ">= 5.0, < 6.0.0": {5, 5}, ">= 5, < 6.1": {0, 6}, "< 6": {0, 5},
		">= 4": {0, 0}, "!= 5.0.0": {0, 0}, "": {0, 0},
	} {
		check(files{"a.tf": requires(constraint)}, want)
	}
	check(files{
		"a.tf": requires(">= 4"), ".terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/aws" { version = "5.9.0" }`,
	}, [2]int{5, 5})
	check(files{"a.tf": `module "m" { source = "./m" }`, "m/a.tf": requires("~> 4.0") + `module "m" { source = "../m" }`}, [2]int{4, 4})
	check(files{"override.tf": `provider "aws" { version = "~> 2.0" }`}, [2]int{2, 2})
}
