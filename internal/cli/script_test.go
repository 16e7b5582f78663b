package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/takeover/takeover/internal/aws/awstest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"takeover": func() {
		code := Run(context.Background(), os.Args[1:], Streams{os.Stdin, recordPrinted(), os.Stderr})
		// Scripts can only tell zero from the rest.
		if code != exitRan {
			fmt.Fprintln(os.Stderr, "exit", code)
		}
		os.Exit(code)
	}})
}

func TestScripts(t *testing.T) {
	printed := validatePrinted(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			env.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			env.Setenv("PRINTED", printed)
			env.Setenv("SECRET", rand.Text())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// expand fills variables into files, so that no secret is committed.
			"expand": func(ts *testscript.TestScript, _ bool, files []string) {
				for _, file := range files {
					ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
				}
			},
		},
	})
}

func runStubbed(ctx context.Context, handler http.HandlerFunc, args ...string) (code int, stderr string) {
	var out, errs bytes.Buffer
	code = (&app{Streams: Streams{Out: &out, Err: &errs}, transport: awstest.Transport{Handler: handler}}).run(ctx, args)
	return code, errs.String()
}

func TestAPanicInAWorkerExitsOneAndQuotesNothing(t *testing.T) {
	secret := rand.Text()
	code, stderr := runStubbed(t.Context(), func(http.ResponseWriter, *http.Request) { panic(secret) }, "inventory", t.TempDir(), "--region", "us-east-1")
	if code != exitFailed || !strings.Contains(stderr, "internal error") || strings.Contains(stderr, secret) {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestInterruptWritesNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/main.tf", []byte(`provider "aws" {}`), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	code, stderr := runStubbed(ctx, func(http.ResponseWriter, *http.Request) { interrupt() }, "audit", dir, "--region", "us-east-1")
	if files, _ := os.ReadDir(dir); code != exitFailed || stderr != "takeover: interrupted\n" || len(files) != 1 {
		t.Errorf("exit %d with %v: %s", code, files, stderr)
	}
}
