package eval_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/takeover/takeover/internal/code/eval"
)

func parse(t testing.TB, code string) hclsyntax.Expression {
	t.Helper()
	expr, diagnostics := hclsyntax.ParseExpression([]byte(code), "a.tf", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	return expr
}

// spell returns a result as JSON, or as one word.
func spell(value cty.Value, err error) string {
	switch {
	case errors.Is(err, eval.ErrTooLarge):
		return "too large"
	case err != nil:
		return "invalid"
	case !value.IsWhollyKnown():
		return "unknown"
	case value.IsNull():
		return "null"
	}
	data, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return string(data)
}

func TestExpressionsMeanWhatTheyDoInTerraform(t *testing.T) {
	scope := eval.Scope{Variables: map[string]cty.Value{
		"unknown": cty.DynamicVal, "name": cty.StringVal("n"),
		"partial": cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("x"), "b": cty.DynamicVal}),
	}}
	for code, want := range map[string]string{
		`lookup({a = 1}, "a")`:                                    `1`,
		`lookup({a = 1}, "b")`:                                    `invalid`,
		`try(lookup({a = 1}, "b", null), "fallback")`:             `null`,
		`lookup(tomap({a = "x"}), "b", 1)`:                        `"1"`,
		`lookup(partial, "a", "")`:                                `"x"`,
		`coalesce("", null, 1, "b")`:                              `"1"`,
		`coalesce("", unknown, "b")`:                              `unknown`,
		`[length("añb"), length({a = 1}), length([1, unknown])]`:  `[3,1,2]`,
		`format("%s-%03d", "12e4567", 7) == "" ? 1 : 2`:           `too large`,
		`format("%s/%v", "12e4567", 7)`:                           `"12e4567/7"`,
		`{"12e4567" = 1}["12e4567"]`:                              `1`,
		`replace("a-b", "/(\\w)-(\\w)/", "$2$1")`:                 `"ba"`,
		`replace("a.b", ".", "/")`:                                `"a/b"`,
		`yamldecode("id: 001234567012\non: no")`:                  `{"id":1234567012,"true":false}`,
		`yamldecode("a: &x [1]\nb: *x")`:                          `{"a":[1],"b":[1]}`,
		`jsondecode("{\"a\": [1.5, null, {}], \"b\": \"c\"}").b`:  `"c"`,
		`try(jsondecode("{"), "fallback")`:                        `"fallback"`,
		`try(partial, {}).a`:                                      `"x"`,
		`try({a = "x", b = unknown.c}, {a = "y"}).a`:              `unknown`,
		`try(timestamp(), "fallback")`:                            `unknown`,
		`[can(partial.a), can(partial.c)]`:                        `[true,false]`,
		`merge([{a = 1}, {b = 2}]...)`:                            `{"a":1,"b":2}`,
		`[{a = [1]}, {a = [2]}][*].a[0]`:                          `[1,2]`,
		`{for i in range(4) : "k${i % 2}" => -i... if i > 0}`:     `{"k0":[-2],"k1":[-1,-3]}`,
		`{name = 1, (name) = 2, "${name}x" = 3, null = 4}`:        `{"n":2,"name":1,"null":4,"nx":3}`,
		`"%{for p in setproduct(["a"], [1, 2])}${p[1]}%{endfor}"`: `"12"`,
		`[tonumber("12"), tostring(1), tobool("true")]`:           `[12,"1",true]`,
		`length(distinct([for i in range(300) : "n${i}"]))`:       `300`,
	} {
		if got := spell(new(eval.Budget).Value(parse(t, code), scope)); got != want {
			t.Errorf("%s is %s, want %s", code, got, want)
		}
	}
}

const (
	thousand = `range(1000)`
	long     = `format("%100000s", "")`
)

var tooLarge = []string{
	`"${1e99999999}"`, `"${1e-99999999}x"`, `tonumber("1e99999999")`, `tonumber("1p999999999")`, `"1e99999999" % 7`,
	`-"1e99999999"`, `1e300 * 1e300`, `{a = 1}[1e99999999]`, `[1]["1e599999999"]`, `{(1e99999999) = 1}`,
	`try(tonumber("1e99999999"), 1)`, `can(tostring(1e99999999))`, `range("1e99999999")`, `substr("a", "1e99999999", 1)`,
	`format("%999999999s", "")`, `format("%.99999999999999999999f", 1)`, `format("%d", "1e99999999")`,
	`format(replace(` + long + `, " ", "%[1]s"), ` + long + `)`,
	`jsondecode("[1e99999999]")`, `yamldecode("1e99999999: a")`, `yamldecode("a: !!float '1e99999999'")`,
	`jsondecode(replace(` + long + `, " ", "["))`, `yamldecode(replace(` + long + `, " ", "["))`,
	`yamldecode("a0: &a0 [1]\n%{for i in range(60)}a${i + 1}: &a${i + 1} [*a${i}, *a${i}]\n%{endfor}")`,
	`replace(` + long + `, "", ` + long + `)`, `replace(` + long + `, "/ +/", replace(` + long + `, " ", "$0"))`,
	`regexall("( ?){1000}x", ` + long + `)`, `join(` + long + `, ` + thousand + `)`,
	`setproduct(` + thousand + `, ` + thousand + `, ` + thousand + `)`,
	`distinct(split("", ` + long + `))`, `tolist([for c in split("", format("%30000s", "")) : c])`,
	`[for l in [` + thousand + `] : [for a in l : [for b in l : [for c in l : 1 if false]]]]`,
	`[for a in ` + thousand + ` : [for b in ` + thousand + ` : a * b]]`,
	`"%{for a in ` + thousand + `}%{for b in ` + thousand + `}${b}%{endfor}%{endfor}"`,
}

func TestWhatIsTooLargeIsRefused(t *testing.T) {
	for _, code := range tooLarge {
		if got := spell(new(eval.Budget).Value(parse(t, code), eval.Scope{})); got != "too large" {
			t.Errorf("%s is %.50s", code, got)
		}
	}
}

// growing are steps that double or square a, with the value that it starts from.
var growing = [][2]string{
	{`[1, 2]`, `concat(a, a)`}, {`[1, 2]`, `flatten([for x in a : a])`}, {`[1, 2]`, `[a, a]`},
	{`["a", "b"]`, `flatten(setproduct(a, a))`}, {`{}`, `{x = a, y = a}`}, {`[1]`, `unknown ? [a, a] : [a, a]`},
	{`"ab"`, `"${a}${a}"`}, {`"ab"`, `join(a, split("", a))`}, {`"ab"`, `replace(a, "", a)`},
	{`"ab"`, `format("%s%s", a, a)`}, {`"ab"`, `jsonencode(a)`}, {`2`, `a * a`}, {`0.3`, `a * a`},
}

// grow repeats a step until it fails, and returns the budget that is left.
func grow(t testing.TB, start, step string) (*eval.Budget, error) {
	budget, expr := new(eval.Budget), parse(t, step)
	value, err := budget.Value(parse(t, start), eval.Scope{})
	for i := 0; i < 64 && err == nil; i++ {
		value, err = budget.Value(expr, eval.Scope{Variables: map[string]cty.Value{"a": value, "unknown": cty.DynamicVal}})
	}
	return budget, err
}

func TestValuesThatGrowAreRefusedAndSpoilNoOther(t *testing.T) {
	for _, c := range growing {
		budget, err := grow(t, c[0], c[1])
		if !errors.Is(err, eval.ErrTooLarge) {
			t.Errorf("%s ends with %v", c[1], err)
		}
		if got := spell(budget.Value(parse(t, `upper("a")`), eval.Scope{})); got != `"A"` {
			t.Errorf("after %s, a small expression is %s", c[1], got)
		}
	}
}

func TestLongPlainCodeIsEvaluated(t *testing.T) {
	var entries strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&entries, "k%d = {id = \"i-%d\", on = true}\n", i, i)
	}
	code := `length([for all in [{` + entries.String() + `}] : [for k in keys(all) : [all[k].id, lookup(all, k).on]]][0])`
	if got := spell(new(eval.Budget).Value(parse(t, code), eval.Scope{})); got != "3000" {
		t.Errorf("got %s", got)
	}
}

func TestOptionalAttributesAreAdded(t *testing.T) {
	for kind, want := range map[string]string{
		`object({a = optional(string, "x"), b = optional(number)})`: `{"a":"x","b":null}`,
		`object({a = optional(string, 1e99999999)})`:                `too large`,
		`"map"`: `{}`,
	} {
		if got := spell(new(eval.Budget).WithOptional(cty.EmptyObjectVal, parse(t, kind))); got != want {
			t.Errorf("%s gives %s, want %s", kind, got, want)
		}
	}
}

// BenchmarkRefusal has a row for each kind of expression that is too large. Each must take under a second and 200 MB.
func BenchmarkRefusal(b *testing.B) {
	cases := growing
	for _, code := range tooLarge {
		cases = append(cases, [2]string{"0", code})
	}
	for _, c := range cases {
		b.Run(fmt.Sprintf("%.40s", c[1]), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := grow(b, c[0], c[1]); !errors.Is(err, eval.ErrTooLarge) {
					b.Fatal(err)
				}
			}
		})
	}
}
