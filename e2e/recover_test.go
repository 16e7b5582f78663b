//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

// testRecover deletes production's state, and holds what is recovered against it. It puts the state back.
func testRecover(t *testing.T, c checkout) {
	root := lab.Copy(t, c.dir) + "/envs/prod"
	c.lab.Terraform(t, root, "init")
	lost := c.lab.Show(t, root)
	deleteProdState(t, c)

	recoverProd := func() []result.Import { return c.json(t, "import", "--recover", "--root=envs/prod", regions).Imports }
	rows := recoverProd()
	written := where(rows, func(i result.Import) bool { return i.File != "" })
	for _, row := range written {
		if was, held := lost[row.Address]; !held || !importsAs(was, row.ID) {
			t.Errorf("wrong match: %s is %q, and was %q", row.Address, row.ID, was.Get("id"))
		}
	}
	var missed []string
	for address := range lost {
		if !slices.ContainsFunc(written, func(i result.Import) bool { return i.Address == address }) {
			missed = append(missed, address)
		}
	}
	slices.Sort(missed)
	// The database would be replaced. The bucket is gone from the code, and the topic from AWS.
	same(t, "not recovered", []string{"aws_db_instance.primary", "aws_s3_bucket.exports", "aws_sns_topic.alerts"}, missed)
	t.Logf("recovered %d of the state's %d instances, %d verified", len(written), len(lost), len(where(written, func(i result.Import) bool { return i.Verified })))

	database := where(rows, func(i result.Import) bool { return i.Address == "aws_db_instance.primary" })
	if len(database) != 1 || database[0].File != "" || !strings.Contains(database[0].Reason, "DESTROY") {
		t.Errorf("the database must be set aside, since apply would replace it, got %+v", database)
	}
	const file = "envs/prod/recovered.tf"
	c.noSecret(t, file, lab.Read(t, c.path(file)))
	c.lab.Terraform(t, c.dir, "fmt", "-check", file)

	same(t, "rows of a rerun", len(rows), len(recoverProd()))
	same(t, "files written", []string{file}, c.touched(t))
}

// importsAs reports whether an import ID names the resource that a state held.
func importsAs(was lab.Instance, id string) bool {
	switch was.Type {
	case "aws_route_table_association":
		return id == was.Get("subnet_id")+"/"+was.Get("route_table_id")
	case "aws_iam_role_policy_attachment":
		return id == was.Get("role")+"/"+was.Get("policy_arn")
	case "aws_sqs_queue":
		// The state has the emulator's URL, and an import takes AWS's.
		part := strings.Split(was.Get("arn"), ":")
		return id == "https://sqs."+part[3]+".amazonaws.com/"+part[4]+"/"+part[5]
	case "aws_security_group_rule":
		return strings.HasPrefix(id, strings.Join([]string{was.Get("security_group_id"), was.Get("type"), was.Get("protocol"), was.Get("from_port"), was.Get("to_port")}, "_"))
	}
	return slices.Contains([]string{was.Get("id"), was.Get("arn"), was.Get("identifier")}, id)
}

func deleteProdState(t *testing.T, c checkout) {
	client := s3.NewFromConfig(c.lab.Config(lab.Region), func(o *s3.Options) { o.UsePathStyle = true })
	bucket, key := new("acme-tfstate"), new("prod/terraform.tfstate")
	object, err := client.GetObject(t.Context(), &s3.GetObjectInput{Bucket: bucket, Key: key})
	if err != nil {
		t.Fatal(err)
	}
	defer object.Body.Close()
	state, err := io.ReadAll(object.Body)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := client.PutObject(context.Background(), &s3.PutObjectInput{Bucket: bucket, Key: key, Body: bytes.NewReader(state)}); err != nil {
			t.Error(err)
		}
	})
	if _, err := client.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: bucket, Key: key}); err != nil {
		t.Fatal(err)
	}
}
