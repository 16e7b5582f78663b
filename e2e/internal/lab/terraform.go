//go:build e2e

package lab

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"

	"github.com/takeover/takeover/pkg/result"
)

// Terraform runs Terraform in dir, fails the test if it fails, and returns its output.
func (l *Lab) Terraform(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return mustRun(t, l.command(t.Context(), dir, l.terraform, args...))
}

// Instance is a managed resource as Terraform itself shows it.
type Instance struct {
	Type   string
	Values gjson.Result
}

// Get returns an attribute as text.
func (i Instance) Get(attribute string) string { return i.Values.Get(attribute).String() }

// State holds instances by address.
type State map[string]Instance

// Apply applies an initialised root, and returns its state.
func (l *Lab) Apply(t testing.TB, dir string, options ...string) State {
	t.Helper()
	// The provider spends most of its time in waits.
	l.Terraform(t, dir, append([]string{"apply", "-auto-approve", "-parallelism=30"}, options...)...)
	return l.Show(t, dir)
}

// Show returns the state of an initialised root.
func (l *Lab) Show(t testing.TB, dir string) State {
	t.Helper()
	state := State{}
	state.add(gjson.Get(l.Terraform(t, dir, "show", "-json"), "values.root_module"))
	return state
}

func (s State) add(module gjson.Result) {
	for _, r := range module.Get(`resources.#(mode=="managed")#`).Array() {
		s[r.Get("address").String()] = Instance{r.Get("type").String(), r.Get("values")}
	}
	for _, child := range module.Get("child_modules").Array() {
		s.add(child)
	}
}

// CheckImports fails the test unless Terraform imports each of the blocks, which are written in the root dir.
//
// The plan's own success says nothing: it rejects the configuration that it generates for
// many common types. But it generates a resource only after importing and reading it.
func (l *Lab) CheckImports(t testing.TB, dir string, imports []result.Import) {
	t.Helper()
	if len(imports) == 0 {
		t.Fatal("there is no import block to check")
	}
	const control = "aws_iam_role.absent"
	Write(t, filepath.Join(dir, "control.tf"), "import {\n  to = "+control+"\n  id = \"absent\"\n}\n")
	l.Terraform(t, dir, "init")
	_, planErr := output(l.command(t.Context(), dir, l.terraform, "plan", "-lock=false", "-parallelism=30", "-generate-config-out=generated.tf"))
	file := filepath.Join(dir, "generated.tf")
	if _, err := os.Stat(file); err != nil {
		t.Fatalf("Terraform generated nothing: %v", planErr)
	}
	generated := map[string]bool{}
	for _, r := range Resources(t, file) {
		generated[r.Type+"."+r.Name] = true
	}
	if generated[control] {
		t.Fatal("Terraform generated a resource that does not exist, so generation proves no import")
	}
	refused := false
	for _, block := range imports {
		if !generated[block.Address] {
			refused = true
			t.Errorf("Terraform did not import %s from %q", block.Address, block.ID)
		}
	}
	if refused {
		t.Log(planErr)
	}
}

// Block is the labels of a resource block.
type Block struct{ Type, Name string }

// Resources returns the resource blocks of a .tf file.
func Resources(t testing.TB, path string) (blocks []Block) {
	t.Helper()
	file, diagnostics := hclsyntax.ParseConfig([]byte(Read(t, path)), path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if block.Type == "resource" {
			blocks = append(blocks, Block{block.Labels[0], block.Labels[1]})
		}
	}
	return blocks
}
