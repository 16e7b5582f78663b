package backend

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/statestore"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/pkg/result"
)

const unresolved = "the backend is unresolved, so its settings were not checked"

// unchecked says why some of a root's backend is beyond the rules, if it is.
func unchecked(root *tfconfig.Root) string {
	targets := root.Backend.Targets
	switch {
	case root.Backend.Unresolved != "":
		return unresolved
	case len(targets) == 0 || slices.ContainsFunc(targets, func(t tfconfig.Target) bool { return t.S3 == nil && t.Local == nil }):
		return "a " + root.Backend.Type + " backend is not checked"
	case slices.ContainsFunc(targets, func(t tfconfig.Target) bool { return t.S3 != nil && t.S3.Endpoint != "" }):
		return "a backend with its own S3 endpoint is not checked"
	}
	return ""
}

// roots judges what the code alone shows.
func (j *judge) roots() {
	byReason := map[string][]string{}
	for _, root := range j.Roots {
		if reason := unchecked(root); reason != "" {
			byReason[reason] = append(byReason[reason], root.Path)
		}
		if root.Backend.Type == "local" {
			j.local(root)
		}
		j.lockSettings(root)
		j.unusedKey(root)
	}
	for reason, roots := range byReason {
		gap := result.Gap{Scope: "backend of " + some(roots), Reason: reason, Fix: "check its versioning, encryption, locking and access by hand"}
		if reason == unresolved {
			gap.Fix = "complete it with --root and --backend-config"
		}
		j.gaps = append(j.gaps, gap)
	}
}

func (j *judge) local(root *tfconfig.Root) {
	var here []string
	absent := false
	for _, state := range j.States {
		if slices.ContainsFunc(state.Claims, func(c statestore.Claim) bool { return c.Root == root }) {
			if state.Row.Status == result.StateAbsent {
				absent = true
			} else {
				here = append(here, state.Row.Location)
			}
		}
	}
	finding := localRule.Finding(root.Path, "The state is a local file, which colleagues can neither share nor lock.", fix(
		"Declare this backend, with your own bucket and region, then run `terraform init -migrate-state` on the machine that has the state:",
		s3Backend(path.Join(root.Path, "terraform.tfstate"))))
	switch {
	case len(here) > 0:
		finding.Message = "The state is a local file (" + some(here) + "), which colleagues can neither share nor lock."
		if len(here) == 1 {
			finding.State = here[0]
		}
	case absent:
		finding.Severity = result.Medium
		finding.Message = "The state is a local file that is not in this clone: if the root was ever applied, it is on somebody's machine."
	}
	j.report(finding, placeOf(root))
}

// s3Backend names no bucket of the repository's: the key might be taken there.
func s3Backend(key string) string {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("backend", []string{"s3"}).Body()
	body.SetAttributeValue("bucket", cty.StringVal("YOUR-STATE-BUCKET"))
	body.SetAttributeValue("key", cty.StringVal(key))
	body.SetAttributeValue("region", cty.StringVal("YOUR-REGION"))
	body.SetAttributeValue("encrypt", cty.True)
	body.SetAttributeValue("use_lockfile", cty.True)
	return strings.TrimSpace(string(file.Bytes()))
}

func isTrue(setting *bool) bool { return setting != nil && *setting }

// completedBy names the files and flags that complete the targets, as the end of a clause.
func completedBy(root *tfconfig.Root, targets []tfconfig.Target) string {
	var sources []string
	for _, target := range targets {
		if source := strings.TrimPrefix(target.Source, root.Path+"/"); source != "" && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 {
		return ""
	}
	return ", as completed by " + some(sources) + ","
}

func (j *judge) lockSettings(root *tfconfig.Root) {
	var unlocked []tfconfig.Target
	unknown := false
	for _, target := range root.Backend.Targets {
		switch {
		case target.S3 == nil, isTrue(target.S3.UseLockfile), target.S3.LockTable != "":
		case statestore.Open(target):
			unknown = true
		default:
			unlocked = append(unlocked, target)
		}
	}
	if unknown {
		j.gaps = append(j.gaps, result.Gap{
			Scope: "locking of " + root.Path, Reason: "the backend shows no lock, but some of its settings are left to terraform init or are not constants",
			Fix: "pass the settings given to terraform init with --backend-config",
		})
	}
	if len(unlocked) > 0 {
		j.report(lockingRule.Finding(root.Path,
			"The backend"+completedBy(root, unlocked)+" sets neither use_lockfile nor dynamodb_table, so two runs at once can overwrite each other's state.",
			fix("Add this to the backend (Terraform 1.10 or later; before that, set dynamodb_table) and run `terraform init -reconfigure`:",
				argument("use_lockfile", cty.True))), placeOf(root))
	}
}

func (j *judge) unusedKey(root *tfconfig.Root) {
	unused := slices.DeleteFunc(slices.Clone(root.Backend.Targets), func(t tfconfig.Target) bool {
		return t.S3 == nil || t.S3.KMSKeyID == "" || isTrue(t.S3.Encrypt) || t.S3.Encrypt == nil && statestore.Open(t)
	})
	if len(unused) > 0 {
		finding := encryptionRule.Finding(root.Path,
			"The backend"+completedBy(root, unused)+" sets kms_key_id without encrypt, so Terraform does not use that key.",
			fix("Add this to the backend and run `terraform init -reconfigure`:", argument("encrypt", cty.True)))
		finding.Severity = result.Medium
		j.report(finding, placeOf(root))
	}
}

func (j *judge) table(table Table) {
	if j.unread(table.Shape.Fault, "lock table "+table.Name, table.Region) || table.Shape.Value == TableSound {
		return
	}
	finding := lockingRule.Finding(table.Name,
		"The lock table does not have the string LockID as its only key, so Terraform cannot lock with it.",
		fix("A table's key cannot be changed: replace dynamodb_table in the backend with this (Terraform 1.10 or later):", argument("use_lockfile", cty.True)))
	if table.Shape.Value == TableMissing {
		finding.Message = "The lock table does not exist in " + table.Region + ", so Terraform runs only with -lock=false."
		finding.Fix = fix("Create it, or replace dynamodb_table with use_lockfile = true:",
			awsCLI(table.Region, "dynamodb", "create-table", "--table-name", path.Base(table.Name), "--billing-mode", "PAY_PER_REQUEST",
				"--attribute-definitions", "AttributeName=LockID,AttributeType=S", "--key-schema", "AttributeName=LockID,KeyType=HASH"))
	}
	finding.Region = table.Region
	j.report(finding, table.Place)
}
