package terragrunt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/eval"
)

func generate(arguments ...string) string {
	return "generate \"g\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

func TestWhichFilesAreGenerated(t *testing.T) {
	const contents = `contents = "locals {}"`
	for _, c := range []struct{ unit, want string }{
		{"", "root.tf"},
		{generate(`path = "own.tf"`, contents), "own.tf"},
		{generate(`path = "own.tf"`, `if_exists = "skip"`, contents), "own.tf yields"},
		{`generate = { g = { path = "own.tf", contents = "" } }`, "own.tf"},
		{generate(`path = "own.tf"`, `disable = true`, contents), ""},
		{generate(`path = "own.auto.tfvars"`, contents), ""},
		{generate(`path = "below/own.tf"`, contents), ""},
		{generate(`path = "own.tf"`, `contents = run_cmd("x")`), "own.tf broken"},
		{generate(`path = run_cmd("x")`, contents), "generated.tf broken"},
		{generate(`path = "${get_env("UNIT_PREFIX")}.tf"`, contents), "generated.tf"},
	} {
		got := ""
		for _, g := range readUnit(t, files{
			"terragrunt.hcl": generate(`path = "root.tf"`, contents), unitFile: includeRoot + c.unit,
		}).Generated {
			got += strings.TrimPrefix(g.File.Name, unitDir+"/")
			if g.Yields {
				got += " yields"
			}
			if g.File.Broken() {
				got += " broken"
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q", c.unit, got)
		}
	}
}

func TestGeneratedArgumentsAreUnknownOneByOne(t *testing.T) {
	g := readUnit(t, files{unitFile: generate(`path = "g.tf"`, "contents = <<EOF", `provider "aws" {`,
		`region = "${lower("EU-WEST-1")}"`, `profile = "team-${run_cmd("x")}"`, `token = "${get_env("UNIT_PREFIX")}"`, "}", "EOF",
	)}).Generated[0]
	for name, want := range map[string]string{"region": "", "profile": "never run", "token": "from the environment"} {
		value, err := eval.Literal(g.File.Body.Blocks[0].Body.Attributes[name].Expr)
		if why := fmt.Sprint(g.Arguments[name].Why); err != nil || value.IsKnown() != (want == "") || !mentions(why, want) {
			t.Errorf("%s: got %#v, %v, because %q", name, value, err, why)
		}
	}
	if strings.Contains(string(g.File.Source), environment["UNIT_PREFIX"]) {
		t.Errorf("the file holds a value of the environment:\n%s", g.File.Source)
	}
}
