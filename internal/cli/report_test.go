package cli

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/takeover/takeover/internal/report/schematest"
)

// releasedDemo is what the first release printed for its demo, but for one key ID. Never regenerate it.
const releasedDemo = "testdata/stored-v1.json"

func runWithInput(t *testing.T, input string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	code = Run(t.Context(), args, Streams{strings.NewReader(input), &out, &errs})
	return code, out.String(), errs.String()
}

// formatsOf reads them from the flag's help, so that a new one is tested unasked.
func formatsOf(name string) []string {
	command, _, _ := (&app{}).rootCommand().Find([]string{name})
	usage := command.Flags().Lookup("format").Usage
	return strings.Split(usage[strings.LastIndex(usage, ": ")+2:], ", ")
}

func TestReportOpensSavedJSONWhole(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("TMPDIR", t.TempDir())
	_, today, _ := runWithInput(t, "", "demo", "--offline", "--format", "json")
	released, err := os.ReadFile(releasedDemo)
	if err != nil {
		t.Fatal(err)
	}
	validators := map[string]schematest.Validator{"json": schematest.Result(t), "sarif": schematest.SARIF(t)}
	if validators["json"](`{"schema_version":1,"gaps":[{}]}`) == nil || validators["json"](`{"schema_version":1,"gaps":[],"later":1}`) != nil {
		t.Error("the schema must refuse missing keys, and allow unknown ones")
	}
	for _, want := range []string{today, strings.ReplaceAll(string(released), "\r\n", "\n")} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(want, "\n", "\r\n"))
		for _, input := range []string{want, "\ufeff" + want, wide} {
			_, got, stderr := runWithInput(t, input, "report", "-", "--format", "json")
			// A released result gains kinds and fields as it is read, and loses nothing.
			wantKept(t, "the JSON", []byte(want), []byte(got))
			if (want == today && got != want) || stderr != "" {
				t.Errorf("the JSON changed: %s", stderr)
			}
		}
		for _, format := range formatsOf("report") {
			code, got, stderr := runWithInput(t, want, "report", "-", "--format", format, "--fail-on", "critical")
			if code != exitReached || got == "" {
				t.Errorf("%s: exit %d: %s", format, code, stderr)
			}
			if validate := validators[format]; validate != nil && validate(got) != nil {
				t.Errorf("%s: %v", format, validate(got))
			}
		}
	}
}

// recordPrinted keeps what a script's command prints, for validatePrinted.
func recordPrinted() io.Writer {
	file, err := os.CreateTemp(os.Getenv("PRINTED"), "stdout")
	if err != nil {
		panic(err)
	}
	return io.MultiWriter(os.Stdout, file)
}

// validatePrinted returns a directory whose documents must match the schema once all scripts have run.
func validatePrinted(t *testing.T) string {
	t.Helper()
	dir, validate := t.TempDir(), schematest.Result(t)
	t.Cleanup(func() {
		for path, text := range filesUnder(t, dir) {
			if strings.HasPrefix(text, "{\n  \"schema_version\"") && validate(text) != nil {
				t.Errorf("%s: %v\n%s", filepath.Base(path), validate(text), text)
			}
		}
	})
	return dir
}
