//go:build e2e

// Package acme builds a small legacy estate with planted problems: a repository
// whose roots real Terraform applied, and an account changed behind its back.
package acme

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/takeover/takeover/e2e/internal/front"
	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

// Estate is the repository, and what an audit of it must find.
type Estate struct {
	// Repo is as a new owner gets it: no root is initialised.
	Repo string
	// Managed has the address of each live instance, once for each state that holds it.
	Managed []string
	// Resources are the planted rows of other statuses.
	Resources []Row
	Secrets   []Secret
	// Trail has the events of some changes by hand, for [front.Options]. The others left none.
	Trail []front.Event
}

// Row is what identifies a row of the inventory.
type Row struct {
	Status   result.Status
	Type, ID string
}

// Secret is a planted secret, and what must be said of it.
type Secret struct {
	Address, Value string
	Source         result.SecretSource
	// Commit, Live and Replaced are set for a leak into history.
	Commit         string
	Live, Replaced bool
}

type builder struct {
	Estate
	t   testing.TB
	ctx context.Context
	lab *lab.Lab
	ec2 *ec2.Client
	iam *iam.Client
	s3  *s3.Client
	ami *string
}

// Build builds the estate on an empty emulator, from the files in the source directory.
func Build(t testing.TB, l *lab.Lab, source string) Estate {
	config := l.Config(lab.Region)
	b := &builder{t: t, ctx: t.Context(), lab: l, ec2: ec2.NewFromConfig(config), iam: iam.NewFromConfig(config),
		s3: s3.NewFromConfig(config, func(o *s3.Options) { o.UsePathStyle = true })}
	images, err := b.ec2.DescribeImages(b.ctx, &ec2.DescribeImagesInput{Owners: []string{"amazon"}})
	b.must(images, err)
	b.ami = images.Images[0].ImageId
	b.Repo = lab.Copy(t, filepath.Join(source, "repo"))
	l.Git(t, b.Repo, "init", "-qb", "main")

	b.createBackends()
	b.leakLocalState()
	b.applyStaging()
	b.applyRetired(lab.Read(t, filepath.Join(source, "retired.tf")))
	prod := b.applyProd()
	b.changeManaged(prod)
	b.createByHand(prod)
	b.createOwned()

	lab.Remove(t, b.path("envs/prod/exports.tf"))
	b.edit("envs/prod/data.tf", "storage_encrypted      = false", "storage_encrypted      = true")
	lab.Write(t, b.path("envs/prod/uploads.tf"), lab.Read(t, filepath.Join(source, "unapplied-policies.tf")))
	b.commit("Encrypt the database, drop exports, allow uploads")
	for _, root := range []string{"envs/prod", "envs/staging", "tools"} {
		lab.Remove(t, b.path(root+"/.terraform"), b.path(root+"/.terraform.lock.hcl"))
	}
	return b.Estate
}

// leakLocalState commits a local state, removes it again, then rotates one of its two secrets.
func (b *builder) leakLocalState() {
	const accessKey, version = "aws_iam_access_key.deploy", "aws_secretsmanager_secret_version.chat"
	tools, backup := b.path("tools"), b.path("tools/terraform.tfstate.backup")
	old, current := newSecret(), newSecret()
	b.lab.Terraform(b.t, tools, "init")
	key := b.lab.Apply(b.t, tools, "-var=chat_token="+old)[accessKey]
	lab.Remove(b.t, backup)
	leak := b.commit("Add the deploy user")
	b.lab.Git(b.t, b.Repo, "rm", "-q", "--cached", "tools/terraform.tfstate")
	b.edit(".gitignore", ".terraform/", ".terraform/\n*.tfstate*\n*.auto.tfvars")
	b.commit("Stop tracking state")
	lab.Write(b.t, b.path("tools/chat.auto.tfvars"), fmt.Sprintf("chat_token = %q\n", current))
	b.apply(tools)
	lab.Remove(b.t, backup)
	b.Secrets = append(b.Secrets,
		Secret{Address: accessKey, Value: key.Get("secret"), Source: result.SourceHistory, Commit: leak, Live: true},
		Secret{Address: version, Value: old, Source: result.SourceHistory, Commit: leak, Replaced: true},
		Secret{Address: version, Value: current, Source: result.SourceState})
}

func (b *builder) applyStaging() {
	root := b.path("envs/staging")
	b.lab.Terraform(b.t, root, "init", "-backend-config=backend.hcl")
	b.apply(root)
	b.lab.Terraform(b.t, root, "workspace", "new", "qa")
	b.apply(root)
}

// applyRetired leaves a state whose code is gone.
func (b *builder) applyRetired(code string) {
	root := b.t.TempDir()
	lab.Write(b.t, filepath.Join(root, "main.tf"), code)
	b.lab.Terraform(b.t, root, "init")
	b.apply(root)
}

func (b *builder) applyProd() lab.State {
	password, payments := newSecret(), newSecret()
	lab.Write(b.t, b.path("envs/prod/prod.auto.tfvars"), fmt.Sprintf("ami = %q\ndb_password = %q\npayments_key = %q\n", *b.ami, password, payments))
	b.Secrets = append(b.Secrets,
		Secret{Address: "aws_db_instance.primary", Value: password, Source: result.SourceState},
		Secret{Address: "aws_ecs_task_definition.api", Value: password, Source: result.SourceState},
		Secret{Address: "aws_ssm_parameter.payments", Value: payments, Source: result.SourceState})
	b.lab.Terraform(b.t, b.path("envs/prod"), "init")
	return b.apply(b.path("envs/prod"))
}

func newSecret() string {
	random := make([]byte, 24)
	_, _ = rand.Read(random) // It never fails.
	return base64.RawURLEncoding.EncodeToString(random)
}

// apply applies a root, and expects all of it to be managed.
func (b *builder) apply(root string) lab.State {
	state := b.lab.Apply(b.t, root)
	b.Managed = slices.AppendSeq(b.Managed, maps.Keys(state))
	return state
}

func (b *builder) expect(status result.Status, resourceType, id string) {
	b.Resources = append(b.Resources, Row{status, resourceType, id})
}

func (b *builder) commit(message string) (hash string) {
	b.lab.Git(b.t, b.Repo, "add", "-A")
	b.lab.Git(b.t, b.Repo, "-c", "user.name=Acme", "-c", "user.email=ops@acme.example", "-c", "maintenance.auto=false", "commit", "-qm", message)
	return strings.TrimSpace(b.lab.Git(b.t, b.Repo, "rev-parse", "HEAD"))
}

func (b *builder) path(name string) string { return filepath.Join(b.Repo, name) }

func (b *builder) edit(name, from, to string) {
	text := lab.Read(b.t, b.path(name))
	if !strings.Contains(text, from) {
		b.t.Fatalf("%s lacks %q", name, from)
	}
	lab.Write(b.t, b.path(name), strings.Replace(text, from, to, 1))
}

// must takes the two results of an SDK call.
func (b *builder) must(_ any, err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}
