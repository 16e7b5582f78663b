package driftignore

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

// BenchmarkGrowth applies a config and an ignore file of n entries each to 2n rows. Half of the entries are patterns.
func BenchmarkGrowth(b *testing.B) {
	for _, n := range []int{2000, 20_000} {
		var blocks, lines strings.Builder
		for i := 0; i < n; i += 2 {
			fmt.Fprintf(&blocks, "manual \"aws_s3_bucket\" \"kept-%d-a\" { reason = \"vendor\" }\n", i)
			fmt.Fprintf(&blocks, "manual \"aws_s3_*\" \"kept-%d-*\" {\n  match = \"pattern\"\n  reason = \"vendor\"\n}\n", i+1)
			fmt.Fprintf(&lines, "aws_s3_bucket.ignored-%d-a\naws_s3_bucket.*ed-%d-?\n", i, i+1)
		}
		dir := b.TempDir()
		if err := textfile.Write(filepath.Join(dir, config.Path), []byte(blocks.String()), 0o600); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				recorded, gaps := config.Load(dir)
				reason, rows := config.ManualReasons(recorded.Manual), make([]result.Resource, 0, 2*n)
				for i := range n {
					rows = append(rows, unmanaged("aws_s3_bucket", fmt.Sprintf("kept-%d-a", i)), unmanaged("aws_s3_bucket", fmt.Sprintf("ignored-%d-a", i)))
				}
				in := inventory(rows...)
				Parse(Name, []byte(lines.String())).Apply(in)
				covered := 0
				for i := range rows {
					if reason(&rows[i]) != "" {
						covered++
					}
				}
				if len(gaps) > 0 || covered != n || in.Coverage.Manual != n {
					b.Fatal(gaps, covered, in.Coverage)
				}
			}
		})
	}
}
