package tfrun

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/phrase"
)

// stepTimeout ends a command that waits for a server or a lock for ever.
const stepTimeout = 5 * time.Minute

var errScratch = &cloud.Fault{
	Class: cloud.Failed, Reason: phrase.New("pull.no-scratch", "no scratch directory could be prepared for Terraform"),
	Fix: "set TMPDIR to a directory that this user can write",
}

// Pulled is the outcome for one workspace. State is empty if it has none.
type Pulled struct {
	Workspace string
	State     []byte
	Err       error
}

// Pull runs terraform state pull for each workspace of a configuration that holds
// only a backend block. Every error is a *cloud.Fault that quotes nothing of Terraform's.
func Pull(ctx context.Context, program string, code []byte, each func(Pulled)) error {
	return inScratch(program, func(tf *tfexec.Terraform) error {
		if err := initBackend(ctx, tf, code); err != nil {
			return err
		}
		var workspaces []string
		var current string
		if err := step(ctx, "workspace list", func(ctx context.Context) (err error) {
			workspaces, current, err = tf.WorkspaceList(ctx)
			if err != nil && strings.Contains(err.Error(), "workspaces not supported") {
				workspaces, current, err = []string{"default"}, "default", nil
			}
			if err == nil && len(workspaces) == 0 {
				err = errors.New("no workspace")
			}
			return err
		}); err != nil {
			return err
		}
		for _, workspace := range workspaces {
			pulled := Pulled{Workspace: workspace}
			// Unlike TF_WORKSPACE, select refuses a workspace that does not exist.
			if workspace != current {
				current = ""
				pulled.Err = step(ctx, "workspace select", func(ctx context.Context) error {
					if strings.HasPrefix(workspace, "-") {
						return errors.New("the name would be taken as a flag")
					}
					return tf.WorkspaceSelect(ctx, workspace)
				})
			}
			if pulled.Err == nil {
				pulled.Err = step(ctx, "state pull", func(ctx context.Context) error {
					state, err := tf.StatePull(ctx)
					pulled.State = []byte(strings.TrimSpace(state))
					return err
				})
			}
			each(pulled)
		}
		return nil
	})
}

// initBackend fetches no provider. Init wants those that the state names, and fails
// on an empty plugin directory, but by then it has recorded the backend.
func initBackend(ctx context.Context, tf *tfexec.Terraform, code []byte) error {
	dir := tf.WorkingDir()
	plugins := filepath.Join(dir, "no-plugins")
	if cmp.Or(os.Mkdir(plugins, 0o700), os.WriteFile(filepath.Join(dir, "backend.tf"), code, 0o600)) != nil {
		return errScratch
	}
	return step(ctx, "init", func(ctx context.Context) error {
		err := tf.Init(ctx, tfexec.Get(false), tfexec.PluginDir(plugins))
		if info, missing := os.Stat(filepath.Join(dir, ".terraform", "terraform.tfstate")); missing == nil && info.Size() > 0 {
			return ctx.Err()
		}
		return err
	})
}

const credentialsFix = "give the backend's credentials in its environment variables, since those in the code are not used"

// causes describe Terraform's failures, whose own text can quote settings and state.
var causes = []struct {
	pattern *regexp.Regexp
	reason  phrase.Phrase
	fix     string
}{
	{
		regexp.MustCompile(`(?i)(unsupported|invalid|unknown) backend`),
		phrase.New("pull.unknown-backend", "this Terraform does not have the backend"), "name a version that does with --terraform",
	},
	{
		regexp.MustCompile(`(?i)missing required|required field|unsupported (argument|block)`),
		phrase.New("pull.bad-settings", "the backend's settings are incomplete or not accepted"),
		"complete them with --root and --backend-config, and " + credentialsFix,
	},
	{
		regexp.MustCompile(`(?i)\b(en|de)crypt`), phrase.New("pull.encrypted", "the state is encrypted"),
		"give its key in the environment, as TF_ENCRYPTION does for OpenTofu",
	},
	{
		regexp.MustCompile(`(?i)no such host|connection refused|timeout|unreachable`),
		phrase.New("pull.unreachable", "the backend does not answer"), "check the network and the proxy",
	},
	{
		regexp.MustCompile(`(?i)\b40[13]\b|denied|forbidden|unauthori[sz]ed|credential|authenticat|authorizer`),
		phrase.New("pull.denied", "the backend's credentials are missing or refused"), credentialsFix,
	},
}

func step(ctx context.Context, name string, run func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	err := run(ctx)
	if err == nil {
		return nil
	}
	fault := &cloud.Fault{
		Class: cloud.Failed, Reason: phrase.New("pull.failed", "terraform %s failed", name),
		Fix: "run it in a copy of the root to see its message, which may hold secrets",
	}
	if ctx.Err() != nil {
		fault.Reason = phrase.New("pull.timed-out", "terraform %s did not end in time", name)
		return fault
	}
	for _, cause := range causes {
		if cause.pattern.MatchString(err.Error()) {
			fault.Reason, fault.Fix = phrase.New("because", "%s: %s", fault.Reason, cause.reason), cause.fix
			break
		}
	}
	return fault
}
