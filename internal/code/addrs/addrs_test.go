package addrs_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/takeover/takeover/internal/code/addrs"
)

func TestAddresses(t *testing.T) {
	resource := func(module, kind, name, key string) addrs.Resource {
		return addrs.Resource{Module: module, Type: kind, Step: addrs.Step{Name: name, Key: key}}
	}
	for _, c := range []struct {
		address, block, calls string
		want                  addrs.Resource
	}{
		{`aws_vpc.main`, "aws_vpc.main", "", resource("", "aws_vpc", "main", "")},
		{`t.module[0]`, "t.module", "", resource("", "t", "module", "[0]")},
		{`module.data.t.data`, "module.data.t.data", "data", resource("module.data", "t", "data", "")},
		{`module.a["].\".b"].module.b[1].t.n["x.t.y"]`, "module.a.module.b.t.n", "a b",
			resource(`module.a["].\".b"].module.b[1]`, "t", "n", `["x.t.y"]`)},
		{`t.n[local.keys[each.key].name]`, "t.n", "", resource("", "t", "n", "[local.keys[each.key].name]")},
		{`data.t.n`, "data.t.n", "", addrs.Resource{Data: true, Type: "t", Step: addrs.Step{Name: "n"}}},
		{`t.n["\\"].id`, "t.n.id", "", addrs.Resource{}},
		{`module.a[0]`, "module.a", "a", addrs.Resource{}},
		{`module.a["open.t.n`, "module.a", "a", addrs.Resource{}},
		{`[`, "", "", addrs.Resource{}},
		{``, "", "", addrs.Resource{}},
	} {
		got, ok := addrs.ParseResource(c.address)
		block, calls := addrs.WithoutKeys(c.address), strings.Join(addrs.Calls(c.address), " ")
		if got != c.want || ok != (c.want.Type != "") || block != c.block || calls != c.calls {
			t.Errorf("%s: got %+v, %v, the block %q and the calls %q", c.address, got, ok, block, calls)
		}
	}
}

func TestWithin(t *testing.T) {
	for address, want := range map[string]bool{
		"module.a": true, "module.a[0]": true, "module.a.t.n": true, "module.ab": false, "module": false,
	} {
		if addrs.Within(address, "module.a") != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestReferences(t *testing.T) {
	for _, c := range []struct{ code, names, path, referent string }{
		{`module.a["k.1"].out[0]`, "module a out", "module a k.1 out 0", "module a out"},
		{`local["a"].b`, "local b", "local a b", "local a b"},
		{`var.a[1e99999999].b`, "var a b", "var a", "var a b"},
		{`module.a[each.key].t.n[each.key]`, "module a t n", "module a", "module a"},
	} {
		expr, problems := hclsyntax.ParseExpression([]byte(c.code), "", hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		first := expr.Variables()[0]
		var got []string
		for _, names := range [][]string{addrs.NamesIn(expr), addrs.Path(first), addrs.Referent(first)} {
			got = append(got, strings.Join(names, " "))
		}
		if !slices.Equal(got, []string{c.names, c.path, c.referent}) {
			t.Errorf("%s: got %q", c.code, got)
		}
	}
}

func TestSplitAgreesWithHCL(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	pieces := rapid.SampledFrom([]string{".", `"`, `\`, "[", "]", "${", "%{", "\n", "é", "module.", "a", " "})
	rapid.Check(t, func(t *rapid.T) {
		var written, want []string
		for range rapid.IntRange(1, 5).Draw(t, "steps") {
			name, key := rapid.SampledFrom([]string{"module", "data", "a-b"}).Draw(t, "name"), ""
			if rapid.Bool().Draw(t, "keyed") {
				key = strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "key"), "")
				written = append(written, name+"["+string(hclwrite.TokensForValue(cty.StringVal(key)).Bytes())+"]")
			} else {
				written = append(written, name)
			}
			want = append(want, name, key)
		}
		address := strings.Join(written, ".")
		var got []string
		for _, step := range addrs.Split(address) {
			got = append(got, step.Name, step.KeyText())
		}
		traversal, ok := addrs.Traversal(address)
		if !ok || !slices.Equal(got, want) || addrs.WithoutKeys(address) != strings.Join(addrs.Names(traversal), ".") {
			t.Fatalf("%s: got %q", address, got)
		}
	})
}

func BenchmarkAddress(b *testing.B) {
	const address = `module.network["eu-west-1.prod"].module.subnets[2].aws_subnet.private["10.0.1.0/24"]`
	b.Run("WithoutKeys", func(b *testing.B) {
		for b.Loop() {
			addrs.WithoutKeys(address)
		}
	})
	b.Run("Traversal", func(b *testing.B) {
		for b.Loop() {
			addrs.Traversal(address)
		}
	})
}
