package tfconfig_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/takeover/takeover/internal/code/tfconfig"
)

const groups = `
variable "port" { default = 22 }
locals {
  office = concat(["10.0.0.0/8"], [aws_vpc.main.cidr_block])
  loop   = local.loop
}
resource "aws_security_group" "blocks" {
  ingress {
    from_port   = 443
    to_port     = var.port
    cidr_blocks = local.office
  }
  dynamic "ingress" {
    for_each = var.rules
    content {
      from_port = ingress.value
      protocol  = "tcp"
    }
  }
}
resource "aws_security_group" "list" { ingress = [{ a = 1, b = file("x"), c = local.loop }] }
resource "aws_security_group" "unknown" { ingress = var.rules }
resource "aws_security_group" "null" { ingress = null }
resource "aws_security_group" "scalar" { ingress = "x" }
`

func group(name string, calls ...string) tfconfig.Address {
	return tfconfig.Address{Calls: calls, Type: "aws_security_group", Name: name}
}

// show renders values as JSON without quotes, with null for what is unknown.
func show(t *testing.T, values []cty.Value) string {
	t.Helper()
	known, _ := cty.Transform(cty.TupleVal(values), func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if !v.IsKnown() {
			return cty.NullVal(cty.String), nil
		}
		return v, nil
	})
	data, err := ctyjson.SimpleJSONValue{Value: known}.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), `"`, "")
}

func TestElements(t *testing.T) {
	repo := load(t, files{
		"r/main.tf": groups + `
module "local" { source = "../m" }
module "remote" { source = "acme/sg/aws" }
module "absent" { source = "acme/other/aws" }
module "lost" { source = "./lost" }
module "broken" { source = "../broken" }
moved {
  from = aws_security_group.old[0]
  to   = aws_security_group.list
}`,
		"r/.terraform/modules/modules.json":      `{"Modules": [{"Key": "remote", "Dir": ".terraform/modules/remote"}]}`,
		"r/.terraform/modules/remote/a.tf":       `module "inner" { source = "./inner" }`,
		"r/.terraform/modules/remote/inner/a.tf": groups,
		"m/main.tf":                              groups,
		"m/a_override.tf":                        "resource \"aws_security_group\" \"blocks\" {\ningress { from_port = 1 }\n}",
		"broken/a.tf":                            groups,
		"broken/b.tf":                            `resource "aws_security_group" "half" {`,
	})
	for _, c := range []struct {
		address  tfconfig.Address
		want     string
		presence tfconfig.Presence
	}{
		{group("blocks"), "[{cidr_blocks:[10.0.0.0/8,null],from_port:443,to_port:null},{from_port:null,protocol:tcp}]", tfconfig.Declared},
		{group("list"), "[{a:1,b:null,c:null}]", tfconfig.Declared},
		{group("unknown"), "[null]", tfconfig.Declared},
		{group("null"), "[]", tfconfig.Declared},
		{group("blocks", "local"), "[{from_port:1}]", tfconfig.Declared},
		{group("scalar", "remote", "inner"), "[x]", tfconfig.Declared},
		{group("scalar", "broken"), "[x]", tfconfig.Declared},
		{group("gone"), "[]", tfconfig.Removed},
		{group("blocks", "gone"), "[]", tfconfig.Removed},
		{group("old"), "[]", tfconfig.Unreadable},
		{group("blocks", "absent"), "[]", tfconfig.Unreadable},
		{group("blocks", "lost"), "[]", tfconfig.Unreadable},
		{group("half", "broken"), "[]", tfconfig.Unreadable},
		{group("gone", "broken"), "[]", tfconfig.Unreadable},
	} {
		values, presence := repo.Elements("r", c.address, "ingress")
		if got := show(t, values); got != c.want || presence != c.presence {
			t.Errorf("%+v: got %s and %d", c, got, presence)
		}
	}
}

func TestValuesTooLargeAreUnknown(t *testing.T) {
	code := "locals {\ns0 = \"x\"\nl0 = [1]\nten = [0,1,2,3,4,5,6,7,8,9]\n"
	for i := 1; i <= 50; i++ {
		code += fmt.Sprintf("s%d = \"${local.s%d}${local.s%[2]d}\"\nl%[1]d = [local.l%[2]d, local.l%[2]d]\n", i, i-1)
	}
	code += "}\nresource \"aws_security_group\" \"big\" {\ntext = local.s20\nlist = local.l15\nnumber = \"a${1e99999999}\"\n" +
		"loops = " + strings.Repeat("[for x in local.ten : ", 12) + "x" + strings.Repeat("]", 12) + "\n}"
	repo := load(t, files{"main.tf": code})
	for _, name := range []string{"text", "list", "number", "loops"} {
		if values, _ := repo.Elements(".", group("big"), name); len(values) != 1 || values[0].IsKnown() {
			t.Errorf("%s: got %d values, want one unknown", name, len(values))
		}
	}
}

func TestADynamicBlockOverAKnownListIsExpanded(t *testing.T) {
	dir := t.TempDir()
	code := `provider "aws" {}
locals { ports = [80, 443] }
resource "aws_security_group" "web" {
  dynamic "ingress" {
    for_each = local.ports
    iterator = port
    content { from_port = port.value }
  }
}`
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(code), 0o600); err != nil {
		t.Fatal(err)
	}
	repo, err := tfconfig.Load(t.Context(), dir, tfconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	blocks, _ := repo.Elements(".", tfconfig.Address{Type: "aws_security_group", Name: "web"}, "ingress")
	if len(blocks) != 2 || !blocks[1].GetAttr("from_port").RawEquals(cty.NumberIntVal(443)) {
		t.Errorf("got %#v", blocks)
	}
}
