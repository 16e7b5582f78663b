package tfstate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const (
	version1 = `{"version": 1, "serial": 3, "modules": [{"path": ["root"], "outputs": {"url": "CANARY"}, "resources": {
  "aws_vpc.a": {"type": "aws_vpc", "primary": {"id": "vpc-1"}, "tainted": [{"id": "vpc-2"}]},
  "aws_vpc.b.0": {"type": "aws_vpc", "provider": "aws.west", "primary": null, "tainted": [{"id": "vpc-3", "attributes": {"tags.#": "1", "tags.a.b": "x"}}]}}}]}`
	version3 = `{"version": 3, "terraform_version": "0.11.14", "serial": 9, "lineage": "one", "modules": [
  {"path": ["root"], "outputs": {"url": {"sensitive": true, "type": "string", "value": "CANARY"}}, "resources": {
    "data.aws_region.here.1": {"type": "aws_region", "provider": "provider.aws.west", "primary": {"id": "r", "attributes": {}}},
    "aws_vpc.never": {"type": "aws_vpc", "primary": null, "deposed": []}}},
  {"path": ["root", "m", "n"], "outputs": {"id": {"value": "CANARY"}}, "resources": {
    "aws_security_group.web": {"type": "aws_security_group", "provider": "", "deposed": [null, {"id": "sg-0"}],
      "primary": {"id": "sg-1", "tainted": true, "attributes": {"ingress.#": "1", "ingress.77.from_port": "22", "ingress.77.self": "true"}}}}}]}`
	shown = `{"format_version": "1.0", "terraform_version": "1.9.0", "values": {
  "outputs": {"url": {"sensitive": true, "value": "CANARY"}},
  "root_module": {"resources": [{"mode": "data", "type": "aws_region", "name": "here", "provider_name": "aws"}],
    "child_modules": [{"address": "module.m[\"a.b\"]", "child_modules": [{"address": "module.m[\"a.b\"].module.n", "resources": [
      {"mode": "managed", "type": "aws_vpc", "name": "main", "index": "k", "provider_name": "aws", "tainted": true, "deposed_key": "00ff",
       "values": {"id": "vpc-1"}, "sensitive_values": {"tags": {"k": true, "l": false}, "in": [{}, {"p": true, "q": true}]}}]}]}]}}}`
)

func TestFormats(t *testing.T) {
	wantVersion3 := []string{
		`3 0.11.14 9 one false [{url (value) true} {module.m.module.n.id (value) false}]`,
		`data.aws_region.here[1] provider.aws.west false  {"id":"r"} []`,
		`module.m.module.n.aws_security_group.web module.m.module.n.provider.aws true  {"id":"sg-1","ingress":[{"from_port":"22","self":"true"}]} []`,
		`module.m.module.n.aws_security_group.web module.m.module.n.provider.aws false 00000002 {"id":"sg-0"} []`,
	}
	for text, want := range map[string][]string{
		version1: {
			`1  3  false [{url (value) false}]`,
			`aws_vpc.a provider.aws false  {"id":"vpc-1"} []`,
			`aws_vpc.a provider.aws true 00000001 {"id":"vpc-2"} []`,
			`aws_vpc.b[0] provider.aws.west true  {"id":"vpc-3","tags":{"a.b":"x"}} []`,
		},
		version3:                               wantVersion3,
		strings.Replace(version3, "3", "2", 1): append([]string{"2" + wantVersion3[0][1:]}, wantVersion3[1:]...),
		shown: {
			`0 1.9.0 0  true [{url (value) true}]`,
			`data.aws_region.here provider["aws"].unknown_0 false   []`,
			`module.m["a.b"].module.n.aws_vpc.main["k"] provider["aws"].unknown_1 true 00ff {"id": "vpc-1"} [[tags k] [in 1 p] [in 1 q]]`,
		},
	} {
		s := mustParse(t, text)
		got := []string{fmt.Sprintf("%d %s %d %s %t %v", s.Version, s.TerraformVersion, s.Serial, s.Lineage, s.Shown, s.Outputs)}
		for _, i := range s.Instances {
			got = append(got, fmt.Sprintf("%s %s %t %s %s %v", i.Address(), i.Provider, i.Tainted, i.Deposed,
				i.Attributes.JSON(), i.Sensitive))
		}
		if diff := cmp.Diff(want, got); diff != "" || s.Outputs[0].Value.Text() != "CANARY" {
			t.Errorf("%.30s:\n%s", text, diff)
		}
	}
}

func TestShownWithoutAStateIsNotAnEmptyOne(t *testing.T) {
	for _, text := range []string{`{"format_version": "1.0"}`, `{"format_version": "1.2", "planned_values": {"root_module": {}}}`} {
		if _, err := Parse([]byte(text)); !errors.Is(err, ErrNotState) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestSourceIsExactAndUnprintable(t *testing.T) {
	text := "\xef\xbb\xbf" + sample + "\r\n"
	state := mustParse(t, text)
	if got, _ := io.ReadAll(state.Source.Reader()); string(got) != text {
		t.Errorf("got %q", got)
	}
	encoded, _ := json.Marshal(state)
	if printed := fmt.Sprintf("%v %+v %#v %s", state, state, state, encoded); strings.Contains(printed, "CANARY") {
		t.Error(printed)
	}
}

func TestMangledStateNeverPassesAsEmpty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range []string{sample, version1, version3, shown} {
			for _, at := range rapid.SliceOfN(rapid.IntRange(0, len(text)-1), 20, 20).Draw(t, "places") {
				patch := rapid.SampledFrom([]string{"", "x", `"`, "[", "]", "{", "}", ",", "null", `\`, "\x00", ".", "0"}).Draw(t, "patch")
				checkMangled(t, text[:at]+patch+text[min(at+rapid.IntRange(0, 9).Draw(t, "length"), len(text)):])
			}
		}
	})
}

// Random edits seldom leave valid JSON, so this renames each key in turn.
func TestRenamedKeyNeverPassesAsEmpty(t *testing.T) {
	for _, text := range []string{sample, version1, version3, shown} {
		for at := range text {
			if strings.HasPrefix(text[at:], `":`) {
				checkMangled(t, text[:at]+"x"+text[at:])
			}
		}
	}
}

func checkMangled(t interface{ Fatalf(string, ...any) }, text string) {
	state, err := Parse([]byte(text))
	if err == nil && (len(state.Instances) == 0 || !json.Valid([]byte(text))) || err != nil && strings.Contains(err.Error(), "CANARY") {
		t.Fatalf("%s: %v", text, err)
	}
}
