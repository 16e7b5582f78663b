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

// BenchmarkGrowth describes a module of n variables, locals and outputs, and a root that sets each.
func BenchmarkGrowth(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		var module, arguments strings.Builder
		for i := range n {
			fmt.Fprintf(&module, "variable \"v%d\" {\n  type = string\n  default = \"size-%[1]d\"\n  description = \"A size.\"\n}\n", i)
			fmt.Fprintf(&module, "locals { l%d = var.v%[1]d }\noutput \"o%[1]d\" { value = local.l%[1]d }\n", i)
			fmt.Fprintf(&arguments, "  v%d = \"large\"\n", i)
		}
		dir := b.TempDir()
		for name, code := range map[string]string{
			"modules/app/main.tf": module.String(),
			"main.tf":             "provider \"aws\" {}\nmodule \"app\" {\n  source = \"./modules/app\"\n" + arguments.String() + "}\n",
		} {
			if err := textfile.Write(filepath.Join(dir, name), []byte(code), 0o644); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				survey, err := audit.Run(b.Context(), audit.Options{Dir: dir, Offline: true, Checks: []result.CheckName{result.CheckModules}})
				if err != nil || len(survey.Document.Modules[1].Inputs) != n {
					b.Fatal(err)
				}
			}
		})
	}
}
