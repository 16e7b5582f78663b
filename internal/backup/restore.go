package backup

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/render/page"
	"github.com/takeover/takeover/internal/shell"
	"github.com/takeover/takeover/internal/statestore"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/internal/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// restore returns the ways to put the copy in file back.
func (in *Input) restore(stored tfstate.Stored, file string) []result.Restore {
	row, claims := stored.Row, in.Details[stored.Row.Location].Claims
	path, local := in.localFile(row)
	switch {
	case stored.State.Shown:
		return []result.Restore{{When: "This is the output of `terraform show -json`, from which Terraform cannot restore a state. Back up that of `terraform state pull`."}}
	case local:
		return []result.Restore{{When: "Copy the file back, while no Terraform is running:", Commands: []string{
			shell.Command("mkdir", "-p", filepath.Dir(path)), shell.Command("cp", file, path),
		}}}
	case len(claims) == 0 && row.Bucket != "":
		return []result.Restore{{
			When:     "No root claims this state, so copy the object back. If a lock table holds its digest, the item whose LockID ends in -md5, delete that too:",
			Commands: upload(row, &tfconfig.S3{}, file),
		}}
	case len(claims) == 0:
		return []result.Restore{{When: "No root claims this state. Run `terraform state push` with the copy, in the root and workspace that it came from."}}
	}
	ways := []result.Restore{in.push(claims[0], stored.State, file)}
	if s3 := claims[0].Target.S3; s3 != nil && row.Bucket != "" {
		ways = append(ways, result.Restore{
			When:     "If Terraform cannot read the stored state (it is damaged or deleted, or its digest differs), copy the object back. This takes no lock:",
			Commands: upload(row, s3, file),
		})
	}
	return ways
}

func (in *Input) push(claim statestore.Claim, state *tfstate.State, file string) result.Restore {
	when := "Push the copy. Add -force after push if the stored state has changed since, or has another lineage; what was recorded since is then lost"
	if state.Version < 4 {
		when += ". Use Terraform 0.11 or older, from the root's directory and without -chdir, since a newer one upgrades the state"
	}
	dir := filepath.Join(in.Repository, filepath.FromSlash(claim.Root.Path))
	// The variable leaves the selected workspace alone. A cloud block that names its workspace refuses "default".
	selecting := func(workspace string) string {
		if workspace == "" || workspace == "default" && claim.Root.Backend.Type == "cloud" {
			return ""
		}
		return "TF_WORKSPACE=" + shell.Quote(workspace) + " "
	}
	if _, err := os.Stat(filepath.Join(dir, "terragrunt.hcl")); err == nil {
		return result.Restore{When: when + ":", Commands: []string{
			"(" + shell.Command("cd", dir) + " && " + selecting(claim.Workspace) + shell.Command("terragrunt", "state", "push", file) + ")",
		}}
	}
	initialise := []string{"terraform", "-chdir=" + dir, "init", "-reconfigure"}
	switch target := claim.Target; {
	case claim.Root.Backend.Type == "cloud":
		// Terraform refuses -reconfigure with a cloud block.
		initialise = initialise[:len(initialise)-1]
	case target.S3 != nil && (target.Source != "" || target.S3.Partial):
		initialise = append(initialise, backendConfig(target.S3)...)
		when += ". Give init any role or endpoint that the backend block leaves out"
	case target.Source != "":
		when += ". Give init the settings that the backend block leaves out"
	}
	return result.Restore{When: when + ":", Commands: []string{
		selecting(claim.Workspace) + shell.Command(initialise...),
		selecting(claim.Workspace) + shell.Command("terraform", "-chdir="+dir, "state", "push", file),
	}}
}

// backendConfig spells the settings out. What completed the block may be gone by the time of a restore, or hold a key.
func backendConfig(s3 *tfconfig.S3) (flags []string) {
	optional := func(b *bool) string {
		if b == nil {
			return ""
		}
		return strconv.FormatBool(*b)
	}
	for _, setting := range [][2]string{
		{"bucket", s3.Bucket}, {"key", s3.Key}, {"region", s3.Region}, {"workspace_key_prefix", s3.WorkspacePrefix},
		{"dynamodb_table", s3.LockTable}, {"use_lockfile", optional(s3.UseLockfile)},
		{"encrypt", optional(s3.Encrypt)}, {"kms_key_id", s3.KMSKeyID}, {"profile", s3.Profile},
	} {
		if setting[1] != "" {
			flags = append(flags, "-backend-config="+setting[0]+"="+setting[1])
		}
	}
	return flags
}

// upload bypasses Terraform. It removes the digest, since Terraform refuses an
// object that differs from it, and records a new one at its next write.
func upload(row result.State, s3 *tfconfig.S3, file string) []string {
	var common, encryption []string
	if row.Region != "" {
		common = append(common, "--region", row.Region)
	}
	if s3.Profile != "" {
		common = append(common, "--profile", s3.Profile)
	}
	switch {
	case s3.KMSKeyID != "":
		encryption = []string{"--sse", "aws:kms", "--sse-kms-key-id", s3.KMSKeyID}
	case s3.Encrypt != nil && *s3.Encrypt:
		encryption = []string{"--sse", "AES256"}
	}
	if s3.Endpoint != "" {
		encryption = append(encryption, "--endpoint-url", s3.Endpoint)
	}
	commands := []string{shell.Command(slices.Concat([]string{"aws", "s3", "cp", file, row.Location}, encryption, common)...)}
	if s3.LockTable != "" {
		key, _ := json.Marshal(map[string]map[string]string{"LockID": {"S": strings.TrimPrefix(row.Location, "s3://") + "-md5"}})
		commands = append(commands, shell.Command(slices.Concat([]string{"aws", "dynamodb", "delete-item", "--table-name", s3.LockTable, "--key", string(key)}, common)...))
	}
	return commands
}

// instructions is the text that is kept beside the copies.
func instructions(backups []result.Backup, complete bool) string {
	var text strings.Builder
	text.WriteString("These states hold secrets in clear. Check them first, in this directory:\n    sha256sum -c SHA256SUMS\n")
	if !complete {
		text.WriteString("\nThis backup is INCOMPLETE: the gaps in manifest.json say what was not read.\n")
	}
	for _, b := range backups {
		fmt.Fprintf(&text, "\n%s\n", page.Clean(b.State))
		for _, way := range b.Restore {
			fmt.Fprintf(&text, "  %s\n", way.When)
			for _, command := range way.Commands {
				fmt.Fprintf(&text, "    %s\n", page.Clean(command))
			}
		}
	}
	return text.String()
}
