package tfstate

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/takeover/takeover/internal/code/addrs"
)

const sample = `{
  "version": 4, "terraform_version": "1.9.0", "serial": 7, "lineage": "one",
  "outputs": {"url": {"value": "CANARY", "type": "string", "sensitive": true}},
  "resources": [
    {"mode": "data", "type": "aws_region", "name": "here", "instances": [{"attributes": {}}]},
    {"module": "module.m[\"a.b\"].module.n", "mode": "managed", "type": "aws_vpc", "name": "main", "provider": "shared",
     "instances": [
       {"index_key": 0, "status": "tainted", "attributes": {"id": "vpc-1", "tags": {"k": "CANARY"}},
        "sensitive_attributes": [[{"type": "get_attr", "value": "tags"}, {"type": "index", "value": {"value": "k", "type": "string"}}]]},
       {"index_key": "0", "deposed": "00ff", "provider": "own", "attributes_flat": {"id": "vpc-2"}}]}]
}`

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func withResources(resources string) string {
	return `{"version": 4, "serial": 1, "lineage": "one", "resources": ` + resources + `}`
}

func withInstance(instance string) string {
	return withResources(`[{"mode": "managed", "type": "t", "name": "n", "instances": [` + instance + `]}]`)
}

func mustParse(t *testing.T, text string) *State {
	t.Helper()
	state, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestParse(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"plain": sample, "UTF-16": wide, "BOM and CRLF": "\xef\xbb\xbf" + strings.ReplaceAll(sample, "\n", "\r\n"),
	} {
		state := mustParse(t, text)
		got := []string{fmt.Sprintln(state.Version, state.TerraformVersion, state.Serial, state.Lineage, state.Outputs)}
		for _, i := range state.Instances {
			got = append(got, fmt.Sprintln(i.Address(), addrs.Calls(i.Module), i.Provider, i.Tainted, i.Deposed,
				i.Attributes.Get("id").Text(), i.Sensitive))
		}
		want := []string{
			"4 1.9.0 7 one [{url (value) true}]\n",
			"data.aws_region.here []  false   []\n",
			`module.m["a.b"].module.n.aws_vpc.main[0] [m n] shared true  vpc-1 [[tags k]]` + "\n",
			`module.m["a.b"].module.n.aws_vpc.main["0"] [m n] own false 00ff vpc-2 []` + "\n",
		}
		if diff := cmp.Diff(want, got); diff != "" || !Resembles([]byte(text)) {
			t.Errorf("%s: resembles a state: %t\n%s", name, Resembles([]byte(text)), diff)
		}
	}
}

func TestEmpty(t *testing.T) {
	if _, err := Parse([]byte(" \r\n")); !errors.Is(err, ErrEmpty) {
		t.Errorf("blank input: %v", err)
	}
	if state := mustParse(t, withResources("[]")); len(state.Instances) != 0 {
		t.Errorf("a state after destroy holds %v", state.Instances)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{sample[:300], "truncated: restore"},
		{sample[:300] + "\x00\x00", "truncated"},
		{sample + "CANARY", "more text after"},
		{strings.Replace(sample, `"CANARY"`, "CANARY", 1), "line 3 is not valid JSON"},
		{"{\n<<<<<<< HEAD\nCANARY", "merge conflict"},
		{"CANARY", "not JSON"},
		{"\x00GITCRYPT\x00CANARY", "git-crypt unlock"},
		{"version https://git-lfs.github.com/spec/v1\noid CANARY", "git lfs pull"},
		{"PK\x03\x04CANARY", "archive"},
		{`{"serial": 1, "lineage": "a", "meta": {}, "encrypted_data": "CANARY", "encryption_version": "v0"}`, "OpenTofu"},
		{`{"version": "ENC[CANARY]", "lineage": "ENC[]", "sops": {}}`, "SOPS"},
		{`{"version": 1, "serial": 1, "modules": []}`, "no list of modules"},
		{`{"version": 3, "serial": 1, "lineage": "a", "backend": {}, "modules": [{"resources": {"a.b": {}}}]}`, "no path"},
		{`{"version": 5, "serial": 1, "lineage": "a"}`, "upgrade takeover"},
		{`{"version": "4", "serial": 1, "lineage": "a", "resources": []}`, "no version number"},
		{`{"version": 4, "serial": -1, "lineage": "a", "resources": []}`, "serial"},
		{`{"version": 4, "serial": 1, "lineage": {}, "resources": []}`, "lineage is not a string"},
		{`{"version": 4, "serial": 1, "lineage": "a"}`, "resources is not a list"},
		{withResources(`null`), "resources is not a list"},
		{withResources(`{"CANARY": {}}`), "resources is not a list"},
		{withResources(`[{}], "resources": []`), "field twice"},
		{withResources(`[], "outputs": ["CANARY"]`), "outputs is not an object"},
		{withResources(`[], "outputs": {"a": "CANARY"}`), "output 1 is not an object"},
		{withResources(`["CANARY"]`), "resource 1 is not an object"},
		{withResources(`[{"mode": "managed", "name": "n", "instances": []}]`), "has no type"},
		{withResources(`[{"mode": "managed", "type": "t", "instances": []}]`), "has no name"},
		{withResources(`[{"mode": "CANARY", "type": "t", "name": "n", "instances": []}]`), "mode"},
		{withResources(`[{"mode": "managed", "type": "t", "name": "n"}]`), "no list of instances"},
		{withInstance(`null`), "not an object"},
		{withInstance(`{"attributes": "CANARY"}`), "attributes has the wrong type"},
		{withInstance(`{"index_key": ["CANARY"]}`), "index_key"},
		{withInstance(`{"attributes_flat": {"a": {}}}`), "not flat"},
		{withInstance(`{"attributes_flat": {"` + strings.Repeat("a.", MaxDepth) + `a": ""}}`), "limit"},
		{strings.Repeat("[", 1<<20), "limit of 256 levels"},
	} {
		state, err := Parse([]byte(c[0]))
		if state != nil || err == nil || !strings.Contains(err.Error(), c[1]) ||
			strings.Contains(err.Error(), "CANARY") || errors.Is(err, ErrNotState) {
			t.Errorf("%.100q: got %v, want an error with %q", c[0], err, c[1])
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for _, text := range []string{
		`{}`, `[]`, `null`, `{"version": 4, "resources": []}`, `{"lineage": "of a data set"}`,
		`{"version": 3, "terraform_version": "1.9.0", "backend": {"type": "s3"}}`,
		`{"version": 3, "serial": 1, "lineage": "a", "backend": {"type": "s3"}, "modules": [{"path": ["root"], "resources": {}}]}`,
		`{"format_version": "1.0", "terraform_version": "1.9.0", "values": {}}`,
	} {
		if _, err := Parse([]byte(text)); !errors.Is(err, ErrNotState) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestBracketsInStringsAreNotNesting(t *testing.T) {
	text := `\"` + strings.Repeat("[", 2*MaxDepth)
	if got := mustParse(t, withInstance(`{"attributes": {"a": "`+text+`"}}`)).Instances[0].Attributes.Get("a").Text(); got != text[1:] {
		t.Errorf("got %q", got)
	}
}

func TestIndexKeys(t *testing.T) {
	for key, want := range map[string]string{
		`12`: `[12]`, `""`: `[""]`, `"é\"\\\n"`: `["é\"\\\n"]`, `"${a}%{b}$c"`: `["$${a}%%{b}$c"]`, `"\u0007"`: `["\u0007"]`,
	} {
		if got := mustParse(t, withInstance(`{"index_key": `+key+`}`)).Instances[0].Index; got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}

func TestFlatAttributes(t *testing.T) {
	for flat, want := range map[string]string{
		`{"a.#": "3", "a.10": "z", "a.2": "y", "a.0": "x", "b.#": "0", "c.%": "0"}`:  `{"a":["x","y","z"],"b":[],"c":{}}`,
		`{"tags.%": "2", "tags.k8s.io/role": "x", "tags.1": "y"}`:                    `{"tags":{"1":"y","k8s.io/role":"x"}}`,
		`{"tags.#": "1", "tags.a.b": "x"}`:                                           `{"tags":{"a.b":"x"}}`,
		`{"in.#": "1", "in.981.port": "22", "in.981.to.#": "1", "in.981.to.0": "x"}`: `{"in":[{"port":"22","to":["x"]}]}`,
		`{"m.%": "1", "m.k.#": "1", "m.k.0": "x"}`:                                   `{"m":{"k":["x"]}}`,
		`{"a": "x", "a.b": "y", "huge.#": "99999999999"}`:                            `{"a":"x","a.b":"y","huge":[]}`,
	} {
		if got := mustParse(t, withInstance(`{"attributes_flat": `+flat+`}`)).Instances[0].Attributes.JSON(); got != want {
			t.Errorf("%s: got %s, want %s", flat, got, want)
		}
	}
}

func TestEveryCutIsTruncated(t *testing.T) {
	for n := 1; n < len(sample); n++ {
		if _, err := Parse([]byte(sample[:n])); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
}
