package tfrun

import (
	"strings"
	"testing"
)

func TestAtLeast(t *testing.T) {
	for _, c := range []struct {
		program    Program
		has, lacks string
	}{
		{Program{Version: "1.4.7"}, "0.15.3", "1.5"},
		{Program{Version: "1.11.0-rc1"}, "1.11", "1.12"},
		{Program{Version: "1.6.2", Tofu: true}, "1.5", "1.7"},
		{Program{Version: "1.10.3", Tofu: true}, "1.9", "1.10"},
		{Program{Version: "1.12.0", Tofu: true}, "1.11", "1.12"},
	} {
		if !c.program.AtLeast(c.has) || c.program.AtLeast(c.lacks) {
			t.Errorf("%s should have %s and lack %s", c.program, c.has, c.lacks)
		}
	}
}

func TestSatisfies(t *testing.T) {
	program := Program{Version: "1.9.0-beta1"}
	for constraint, want := range map[string]string{
		"": "", ">= 1.5, < 2.0": "", "~> 1.3": "",
		"~> 1.3.0": "needs version ~> 1.3.0, and this is Terraform 1.9.0-beta1",
		"new":      "not a version constraint",
	} {
		if err := program.Satisfies(constraint); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", constraint, err)
		}
	}
}
