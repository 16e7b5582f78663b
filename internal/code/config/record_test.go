package config_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

func adopted(address, reason string) config.Decision {
	return config.Decision{Root: "app", Workspace: "default", Address: address, Decision: result.Decision{Choice: "adopt", Reason: reason}}
}

func TestPutKeepsWhatPeopleWrote(t *testing.T) {
	const before = `# Ours.
accept   "gap" "g1" {   reason = "no access" }

# Ask Ops.
decision "./app" "aws_vpc.a" {
  # Since the move.
  workspace = "default"
  choice    = "defer" # for now
  until     = "2020-01-01"
  reason    = <<-EOT
    old
  EOT
} # end
manual "aws_vpc" "v" { reason = "old" }`
	const after = `# Ours.
accept   "gap" "g1" {   reason = "no access" }

# Ask Ops.
decision "./app" "aws_vpc.a" {
  # Since the move.
  workspace = "default"
  choice    = "adopt" # for now
  reason    = "né"
} # end
manual "aws_vpc" "v" { reason = "new" }

manual "aws_vpc" "*" {
  match  = "pattern"
  reason = "all"
}
`
	for _, mark := range []string{"", "\uFEFF", "\xff\xfe", "\xfe\xff"} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			encode := func(text string) []byte {
				data, _ := textfile.EncodeLike([]byte(mark), []byte(strings.ReplaceAll(text, "\n", lineEnd)))
				return data
			}
			dir := t.TempDir()
			path := filepath.Join(dir, config.Path)
			if err := textfile.Write(path, encode(before), 0o644); err != nil {
				t.Fatal(err)
			}
			extra := adopted("aws_vpc.b", "brief")
			for _, err := range []error{
				config.Put(dir, adopted("aws_vpc.a", "né"), config.Manual{Type: "aws_vpc", ID: "v", Reason: "new"}, extra,
					config.Manual{Type: "aws_vpc", ID: "*", Pattern: true, Reason: "all"}),
				config.Remove(dir, extra),
			} {
				if err != nil {
					t.Fatal(err)
				}
			}
			if got, _ := os.ReadFile(path); !bytes.Equal(got, encode(after)) {
				t.Errorf("%q, %q: got\n%s", mark, lineEnd, textfile.Decode(got))
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	dir := t.TempDir()
	record := adopted(`module.a["x\"${y}"].aws_vpc.b[0]`, `"} ${file("x")} %{if} \n`)
	record.Attributes = []string{`tags["${a}"]`}
	for range 2 {
		if err := config.Put(dir, record); err != nil {
			t.Fatal(err)
		}
	}
	got, gaps := config.Load(dir)
	if diff := cmp.Diff([]config.Decision{record}, got.Decisions, cmpopts.IgnoreFields(record, "Line")); diff != "" || gaps != nil {
		t.Error(diff, gaps)
	}
}

func TestPutRefusesALink(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	if err := os.Symlink(elsewhere, filepath.Join(dir, ".takeover")); err != nil {
		t.Skip(err)
	}
	err := config.Put(dir, adopted("aws_vpc.a", "x"))
	if files, _ := os.ReadDir(elsewhere); err == nil || len(files) > 0 {
		t.Errorf("got %v and %v", err, files)
	}
}
