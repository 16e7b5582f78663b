package terragrunt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func include(path, strategy string) string {
	return fmt.Sprintf("include \"other\" {\n path = %s\n merge_strategy = %s\n}\n", path, strategy)
}

func TestAnIncludedFileIsNoUnit(t *testing.T) {
	var dirs []string
	for _, unit := range read(t, files{
		"live/terragrunt.hcl": "", "live/a/terragrunt.hcl": includeRoot, "live/a/b/terragrunt.hcl": includeRoot,
		"alone/terragrunt.hcl": "", "broken/terragrunt.hcl": "x = [",
	}) {
		dirs = append(dirs, unit.Dir)
	}
	if want := []string{"alone", "broken", "live/a/b", "live/a"}; !slices.Equal(dirs, want) {
		t.Errorf("got %q", dirs)
	}
}

func TestRemoteStateThroughIncludes(t *testing.T) {
	const other = `"../../../other.hcl"`
	for name, c := range map[string]struct{ unit, bucket, at string }{
		"inherited":  {"", "root", "terragrunt.hcl:2"},
		"later wins": {include(other, `"deep"`), "other", "other.hcl:1"},
		"not merged": {include(other, `"no_merge"`), "root", "terragrunt.hcl:2"},
		"exposed":    {remoteState("include.root.locals.name"), "exposed", unitFile + ":5"},
		"attribute":  {`remote_state = { backend = "s3", config = { bucket = "own" } }`, "own", unitFile + ":5"},
	} {
		unit := readUnit(t, files{
			"terragrunt.hcl": "locals { name = \"exposed\" }\n" + remoteState(`"root"`),
			"other.hcl":      remoteState(`"other"`), unitFile: includeRoot + c.unit,
		})
		bucket, _ := spell(unit.RemoteState.Config["bucket"])
		if at := unit.RemoteState.String(); bucket != c.bucket || at != c.at || !unit.Fault.IsZero() {
			t.Errorf("%s: got %q at %s, and the fault %q", name, bucket, at, unit.Fault)
		}
	}
}

func TestFaults(t *testing.T) {
	for code, want := range map[string]string{
		include(`run_cmd("x")`, "null"):           "is not known: run_cmd",
		include(`"none.hcl"`, "null"):             "not in the repository",
		include(`"../empty.hcl"`, `run_cmd("x")`): "merge strategy",
		include(`"../nested.hcl"`, "null"):        "an include of its own",
		include(`"../broken.hcl"`, "null"):        "env/qa/broken.hcl:1",
		remoteState(`"a"`) + "x = [":              "is not valid HCL",
	} {
		unit := readUnit(t, files{
			unitFile: code, "env/qa/empty.hcl": "", "env/qa/nested.hcl": includeRoot, "env/qa/broken.hcl": "x = [",
		})
		if !mentions(unit.Fault.String(), want) || unit.RemoteState != nil || unit.Inputs.IsKnown() {
			t.Errorf("%s: got %+v", code, unit)
		}
	}
}

func TestSource(t *testing.T) {
	for _, c := range []struct{ expr, module, alternatives string }{
		{`"../../../aws//vpc"`, "aws/vpc", "aws/vpc"},
		{`"${get_repo_root()}/aws/vpc"`, "aws/vpc", ""},
		{`run_cmd("x") == "" ? "../../../aws/vpc" : "../../../aws/old"`, "", "aws/vpc aws/old"},
		{`"git::https://example.com/vpc"`, "", ""},
		{`"../../../.."`, "", ""},
	} {
		unit := readUnit(t, files{unitFile: "terraform { source = " + c.expr + " }", "aws/vpc/main.tf": "", "aws/old/main.tf": ""})
		if !unit.HasSource || unit.Module != c.module || strings.Join(unit.Alternatives, " ") != c.alternatives {
			t.Errorf("%s: got %+v", c.expr, unit)
		}
	}
	if unit := readUnit(t, files{unitFile: "terraform {}"}); unit.HasSource {
		t.Errorf("without a source, got %+v", unit)
	}
}

func TestInputsOverrideThoseIncluded(t *testing.T) {
	got := readUnit(t, files{
		"terragrunt.hcl": `inputs = { a = "root", b = "root" }`,
		unitFile:         includeRoot + `inputs = { b = "unit", c = dependency.vpc.outputs.id }`,
	}).Inputs
	want := cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("root"), "b": cty.StringVal("unit"), "c": cty.DynamicVal})
	if !got.RawEquals(want) {
		t.Errorf("got %#v", got)
	}
}
