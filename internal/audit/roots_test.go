package audit_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

// BenchmarkRoots finds 100 roots in 1,200 files of 100 lines.
func BenchmarkRoots(b *testing.B) {
	dir := b.TempDir()
	for i := range 1200 {
		var code strings.Builder
		if i%12 == 0 {
			fmt.Fprintf(&code, "terraform {\n  backend \"s3\" {\n    bucket = \"states\"\n    key = \"%d\"\n  }\n}\n", i)
			code.WriteString("data \"terraform_remote_state\" \"first\" {\n  backend = \"s3\"\n  config = { bucket = \"states\", key = \"0\" }\n}\n")
		}
		for j := range 20 {
			fmt.Fprintf(&code, "resource \"aws_sqs_queue\" \"q%d_%d\" {\n  name = \"${var.env}-queue\"\n  tags = { Team = \"platform\" }\n}\n\n", i, j)
		}
		if err := textfile.Write(filepath.Join(dir, fmt.Sprintf("root%d/%d.tf", i/12, i)), []byte(code.String()), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		survey, err := audit.Run(b.Context(), audit.Options{Dir: dir, Offline: true, Checks: []result.CheckName{result.CheckRoots}})
		if err != nil || len(survey.Document.Roots) != 100 {
			b.Fatal(err, survey)
		}
	}
}
