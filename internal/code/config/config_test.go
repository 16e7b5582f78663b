package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

const good = `manual "aws_vpc" "vpc-1" {
  region = "eu-west-1"
  reason = "the network team's"
}
accept "gap" "g1" { reason = "no access" }
`

var want = &config.Config{
	Manual:       []config.Manual{{Type: "aws_vpc", ID: "vpc-1", Region: "eu-west-1", Reason: "the network team's"}},
	AcceptedGaps: map[string]string{"g1": "no access"}, AcceptedFindings: map[string]string{},
}

func load(t *testing.T, source string) (*config.Config, []result.Gap) {
	t.Helper()
	dir := t.TempDir()
	if err := textfile.Write(filepath.Join(dir, config.Path), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	return config.Load(dir)
}

func TestLoad(t *testing.T) {
	for _, source := range []string{good, "\uFEFF" + strings.ReplaceAll(good, "\n", "\r\n")} {
		if got, gaps := load(t, source); !cmp.Equal(got, want) || gaps != nil {
			t.Errorf("got %+v and %+v", got, gaps)
		}
	}
}

func TestAbsentIsEmptyButUnreadableIsNot(t *testing.T) {
	dir := t.TempDir()
	if got, gaps := config.Load(dir); got.Manual != nil || gaps != nil {
		t.Errorf("got %+v and %+v", got, gaps)
	}
	if err := os.MkdirAll(filepath.Join(dir, config.Path), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, gaps := config.Load(dir); len(gaps) != 1 {
		t.Errorf("got %+v", gaps)
	}
}

func TestBadBlockSpoilsNoOther(t *testing.T) {
	for _, bad := range []string{
		`manual "aws_vpc" "vpc-2" {}`,
		`manual "aws_vpc" "vpc-2" { reason = " " }`,
		`manual "aws_vpc" "vpc-2" { reason = "" }`,
		`manual "aws_vpc" "vpc-2" { reason = null }`,
		`manual "aws_vpc" "vpc-2" { reason = "a ${b}" }`,
		`manual "aws_vpc" "vpc-2" { reson = "x" }`,
		`manual "aws_vpc" "vpc-2" { reason = }`,
		`manual "aws_vpc" "vpc-2" { reason = "x"`,
		`manual "vpc-2" "aws_vpc" { reason = "x" }`,
		`manual "vpc-2" { reason = "x" }`,
		`accept "rule" "f" { reason = "x" }`,
		`accept "secret" "a.b" { reason = "x" }`,
		`accept "gap" "g1" { reason = "again" }`,
		`ignore "a" "b" { reason = "x" }`,
		`reason = "x"`,
	} {
		got, gaps := load(t, good+bad)
		if !cmp.Equal(got, want) || len(gaps) != 1 || gaps[0].Scope != ".takeover/config.hcl:6" || gaps[0].Fix == "" {
			t.Errorf("%s: got %+v and %+v", bad, got, gaps)
		}
	}
}
