//go:build e2e

package e2e

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aws/aws-sdk-go-v2/service/kms"

	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

// TestTypes covers the types and forms that the Acme estate lacks.
func TestTypes(t *testing.T) {
	t.Parallel()
	l := lab.Start(t)
	t.Run("claimed", func(t *testing.T) { testClaimed(t, l) })

	root := lab.Copy(t, "testdata/types")
	state := applyTypes(t, l, root)

	t.Run("with-state", func(t *testing.T) {
		doc := l.Takeover(t, root, "inventory", regions, "--format=json").Document(t, 0)
		for address := range state {
			wantStatus(t, doc, address, result.Managed)
		}
		none(t, "unmanaged", withStatus(doc, result.Unmanaged))
		none(t, "gap", unexplained(doc.Gaps))
	})
	t.Run("without-state", func(t *testing.T) {
		empty := t.TempDir()
		lab.Write(t, filepath.Join(empty, "main.tf"), "provider \"aws\" {\n  region = \"us-east-1\"\n}\n")
		doc := l.Takeover(t, empty, "inventory", regions, "--deep", "--format=json").Document(t, 0)
		for address, instance := range state {
			want, exists := withoutState(instance)
			if exists && !slices.ContainsFunc(doc.Resources, func(r result.Resource) bool {
				return r.Status == want.Status && r.Type == want.Type && r.ID == want.ID
			}) {
				t.Errorf("%s: no %s %s %q among %+v", address, want.Status, want.Type, want.ID,
					where(doc.Resources, func(r result.Resource) bool { return r.Type == want.Type }))
			}
		}
		blocks := l.Takeover(t, empty, "import", "--blocks-only", "--force", regions, "--format=json").Document(t, 0).Imports
		importable := where(withStatus(doc, result.Unmanaged), func(r result.Resource) bool { return r.NoImport == "" })
		same(t, "import blocks", len(importable), len(blocks))
		l.CheckImports(t, empty, blocks)
	})
}

func applyTypes(t *testing.T, l *lab.Lab, root string) lab.State {
	writeFunctionCode(t, filepath.Join(root, "worker.zip"))
	imported := filepath.Join(root, "imported.tf")
	code := lab.Read(t, imported)
	lab.Remove(t, imported)
	l.Terraform(t, root, "init")
	key := l.Apply(t, root)["aws_kms_external_key.primary"].Get("id")

	_, err := kms.NewFromConfig(l.Config(lab.Region)).ReplicateKey(t.Context(), &kms.ReplicateKeyInput{KeyId: &key, ReplicaRegion: new("eu-west-1")})
	if err != nil {
		t.Fatal(err)
	}
	lab.Write(t, imported, code)
	l.Terraform(t, root, "import", "aws_kms_replica_external_key.replica", key+"@eu-west-1")
	return l.Show(t, root)
}

// testClaimed holds "takeover types" to its word: what it calls tested on the emulator is in a fixture.
func testClaimed(t *testing.T, l *lab.Lab) {
	applied := map[string]bool{}
	for _, dir := range []string{"testdata/acme/repo", "testdata/types", "testdata/zoo"} {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".tf" {
				for _, block := range lab.Resources(t, path) {
					applied[block.Type] = true
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	types := l.Takeover(t, t.TempDir(), "types", "--format=json").Document(t, 0).Types
	if len(types) == 0 {
		t.Fatal("no type is listed")
	}
	none(t, "in no fixture", where(types, func(r result.Type) bool { return r.Tested == result.TestedEmulator && !applied[r.Type] }))
}

// twins are the types under which other spellings are listed.
var twins = map[string]string{
	"aws_alb":                      "aws_lb",
	"aws_default_route_table":      "aws_route_table",
	"aws_default_security_group":   "aws_security_group",
	"aws_default_subnet":           "aws_subnet",
	"aws_default_vpc":              "aws_vpc",
	"aws_docdb_subnet_group":       "aws_db_subnet_group",
	"aws_kms_external_key":         "aws_kms_key",
	"aws_kms_replica_external_key": "aws_kms_key",
	"aws_kms_replica_key":          "aws_kms_key",
	"aws_neptune_subnet_group":     "aws_db_subnet_group",
}

// withoutState returns the row that stands for an instance once no state holds it, if it is an object in AWS at all.
func withoutState(i lab.Instance) (row result.Resource, exists bool) {
	row = result.Resource{Status: result.Unmanaged, Type: i.Type, ID: i.Get("id")}
	if twin, ok := twins[i.Type]; ok {
		row.Type = twin
	}
	if strings.HasPrefix(i.Type, "aws_default_") {
		row.Status = result.Default
	}
	switch i.Type {
	case "aws_cloudformation_stack", "aws_ecs_cluster":
		row.ID = i.Get("name")
	case "aws_ecs_service":
		row.ID = filepath.Base(i.Get("cluster")) + "/" + i.Get("name")
	case "aws_ecs_task_definition":
		row.ID = i.Get("arn")
	case "aws_iam_role_policy_attachment", "aws_iam_user_policy_attachment", "aws_iam_group_policy_attachment":
		row.ID = i.Get("role") + i.Get("user") + i.Get("group") + "/" + i.Get("policy_arn")
	case "aws_iam_policy_attachment":
		row.Type, row.ID = "aws_iam_group_policy_attachment", i.Get("groups.0")+"/"+i.Get("policy_arn")
	case "aws_iam_service_linked_role":
		row = result.Resource{Status: result.Default, Type: "aws_iam_role", ID: i.Get("name")}
	case "aws_route":
		row.ID = i.Get("route_table_id") + "_" + i.Get("destination_cidr_block")
	case "aws_route_table_association":
		row.ID = i.Get("subnet_id") + "/" + i.Get("route_table_id")
	case "aws_route53_record":
		name := strings.ToLower(strings.ReplaceAll(i.Get("fqdn"), `\052`, "*"))
		row.ID = strings.TrimSuffix(strings.Join([]string{i.Get("zone_id"), name, i.Get("type"), i.Get("set_identifier")}, "_"), "_")
	}
	return row, !strings.HasSuffix(i.Type, "_exclusive")
}

func writeFunctionCode(t *testing.T, path string) {
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	archive := zip.NewWriter(file)
	if err := archive.AddFS(fstest.MapFS{"index.py": {Data: []byte("def handler(event, context): pass\n")}}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
}
