// Package schematest validates output against JSON schemas. Only tests import it.
package schematest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	// This keeps the module that ships OASIS's schema in go.mod, and so in the module cache.
	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Validator returns why a JSON text breaks its schema, or nil.
type Validator func(text string) error

// Result validates against the published schema of the result.
func Result(t testing.TB) Validator {
	t.Helper()
	return compile(t, moduleFile(t, "github.com/takeover/takeover", "docs/result.schema.json"))
}

// SARIF validates against OASIS's schema of SARIF 2.1.0, which go-sarif holds as one Go string.
func SARIF(t testing.TB) Validator {
	t.Helper()
	source := moduleFile(t, "github.com/owenrumney/go-sarif/v3", "pkg/report/v210/sarif/schema.go")
	return compile(t, source[strings.Index(source, "`")+1:strings.LastIndex(source, "`")])
}

func moduleFile(t testing.TB, module, name string) string {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		t.Fatalf("finding %s: %v", module, err)
	}
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func compile(t testing.TB, text string) Validator {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = compiler.AddResource("schema.json", parsed)
	}
	if err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}
