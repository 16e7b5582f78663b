//go:build e2e

package e2e

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

// TestBackup damages a workspace's state in two ways, and restores it with the printed commands.
func TestBackup(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	l, root := lab.Start(t), t.TempDir()
	bucket, key, objects := "states", "env:/blue/app.tfstate", s3.NewFromConfig(l.Config(lab.Region))
	_, err := objects.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &bucket})
	must(err)
	_, err = dynamodb.NewFromConfig(l.Config(lab.Region)).CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: aws.String("locks"), BillingMode: types.BillingModePayPerRequest,
		AttributeDefinitions: []types.AttributeDefinition{{AttributeName: aws.String("LockID"), AttributeType: types.ScalarAttributeTypeS}},
		KeySchema:            []types.KeySchemaElement{{AttributeName: aws.String("LockID"), KeyType: types.KeyTypeHash}},
	})
	must(err)
	lab.Write(t, filepath.Join(root, "main.tf"), "terraform {\n  backend \"s3\" {}\n}\nresource \"terraform_data\" \"kept\" {}\nresource \"terraform_data\" \"other\" {}\n")
	lab.Write(t, filepath.Join(root, "app.s3.tfbackend"), "bucket = \"states\"\nkey = \"app.tfstate\"\nregion = \"us-east-1\"\ndynamodb_table = \"locks\"\n")
	l.Terraform(t, root, "init", "-backend-config=app.s3.tfbackend")
	l.Terraform(t, root, "workspace", "new", "blue")
	l.Terraform(t, root, "apply", "-auto-approve")

	doc := l.Takeover(t, root, "backup", "--format=json", "--fail-on=low").Document(t, 0)
	saved := where(doc.Backups, func(b result.Backup) bool { return b.Workspace == "blue" })
	if len(saved) != 1 || len(saved[0].Restore) != 2 {
		t.Fatalf("got %+v", doc.Backups)
	}
	stored, err := objects.GetObject(t.Context(), &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	must(err)
	defer stored.Body.Close()
	original, err := io.ReadAll(stored.Body)
	must(err)
	same(t, "the copy", string(original), lab.Read(t, saved[0].File))
	plan := func() error {
		return l.Shell(t, "TF_WORKSPACE=blue terraform -chdir='"+root+"' plan -detailed-exitcode")
	}

	// A mistaken state rm, put right from a fresh clone. The other resource
	// stays, since Terraform replaces an empty state without -force.
	l.Terraform(t, root, "state", "rm", "terraform_data.kept")
	if plan() == nil {
		t.Fatal("the plan is empty before the restore")
	}
	lab.Remove(t, filepath.Join(root, ".terraform"))
	push := saved[0].Restore[0].Commands
	if err := l.Shell(t, push...); err == nil || !strings.Contains(err.Error(), "serial") {
		t.Fatalf("a push over a newer state, without -force: %v", err)
	}
	must(l.Shell(t, strings.Replace(push[len(push)-1], "state push", "state push -force", 1)))
	must(plan())

	// The forced push raised the serial, so the table's digest is no longer the copy's.
	t.Run("damaged object", func(t *testing.T) {
		if _, err := exec.LookPath("aws"); err != nil {
			t.Skip("the AWS CLI is not installed")
		}
		if _, err := objects.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader("{")}); err != nil {
			t.Fatal(err)
		}
		if err := l.Shell(t, saved[0].Restore[1].Commands...); err != nil {
			t.Fatal(err)
		}
		if err := plan(); err != nil {
			t.Fatal(err)
		}
	})
}
