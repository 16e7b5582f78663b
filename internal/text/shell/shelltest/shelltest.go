// Package shelltest pastes commands into a shell whose aws, terraform and takeover only record how they were called.
package shelltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// standIn records, for each call: as whom it would act, its directory, its workspace and its arguments.
// It signs in as the real programs do: --profile, then keys in the environment, then AWS_PROFILE.
const standIn = `#!/bin/sh
who=${AWS_ACCESS_KEY_ID:-${AWS_PROFILE:-default}}
role= previous=
for word; do
  case $previous in --profile) who=$word ;; --role-arn) role=${word##*/} ;; esac
  previous=$word
done
if [ "$2" = assume-role ]; then
  [ "$role" != refused ] || exit 254
  printf '%s>%s\tsecret\ttoken\n' "$who" "$role"
  exit
fi
line="as $who in ${PWD##*/}${TF_WORKSPACE:+ on $TF_WORKSPACE}: ${0##*/}"
for word; do line="$line|$word"; done
printf '%s\n' "$line" >>"$CALLS"
echo read
`

// Install writes the stand-ins into a directory.
func Install(t *testing.T, bin string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	for _, name := range []string{"aws", "terraform", "tofu", "terragrunt", "takeover", "tf15"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(standIn), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

// Paste runs a command in dir with each shell that there is, and returns the calls of the stand-ins in bin.
// The environment holds the keys of one other account, named ambient, and the profile of a second.
func Paste(t *testing.T, bin, dir, command string, env ...string) (calls []string) {
	t.Helper()
	log := filepath.Join(bin, "calls")
	for i, program := range []string{"sh", "bash", "zsh"} {
		if _, err := exec.LookPath(program); err != nil {
			continue
		}
		_ = os.Remove(log)
		// The last line shows that the command left the user's shell as it was.
		cmd := exec.CommandContext(t.Context(), program, "-c", "( "+command+"\naws after)")
		cmd.Dir = dir
		cmd.Env = slices.Concat(env, []string{
			"PATH=" + bin + ":" + os.Getenv("PATH"), "CALLS=" + log, "AWS_ACCESS_KEY_ID=ambient", "AWS_PROFILE=other",
		})
		_ = cmd.Run() // A command that must not run fails.
		written, _ := os.ReadFile(log)
		got := slices.DeleteFunc(strings.Split(string(written), "\n"), func(line string) bool {
			return line == "" || line == "as ambient in "+filepath.Base(dir)+": aws|after"
		})
		if i > 0 && !slices.Equal(got, calls) {
			t.Errorf("%s made %q, and sh %q", program, got, calls)
		}
		calls = got
	}
	return calls
}
