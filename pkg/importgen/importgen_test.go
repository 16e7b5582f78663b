package importgen_test

import (
	"bytes"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"pgregory.net/rapid"

	"github.com/takeover/takeover/pkg/importgen"
	"github.com/takeover/takeover/pkg/result"
)

func row(kind, id, name, region string) result.Resource {
	return result.Resource{Status: result.Unmanaged, Type: kind, ID: id, Name: name, Region: region}
}

func child(kind, id, parentID, parentName string) result.Resource {
	r := row(kind, id, "", "")
	r.Parent = &result.Reference{ID: parentID, Name: parentName}
	return r
}

func TestAddresses(t *testing.T) {
	cases := []struct {
		row  result.Resource
		want string
	}{
		{row("aws_vpc", "vpc-1", "Café  Prod (old)", ""), "aws_vpc.cafe_prod_old"},
		{row("aws_vpc", "vpc-2", "本番", ""), "aws_vpc.vpc_2"},
		{row("aws_vpc", "vpc-3", "main", ""), "aws_vpc.main_vpc_3"},
		{row("aws_vpc", "vpc-4", "twin", "us-east-1"), "aws_vpc.twin_vpc_4"},
		{row("aws_vpc", "vpc-5", "Twin", "us-east-1"), "aws_vpc.twin_vpc_5"},
		{row("aws_iam_role", "LegacyAdminRole", "", ""), "aws_iam_role.legacy_admin_role"},
		{row("aws_iam_role", "@", "", ""), "aws_iam_role.role"},
		{row("aws_s3_bucket", "2019-logs", "", ""), "aws_s3_bucket.bucket_2019_logs"},
		{row("aws_dynamodb_table", "locks", "locks", "us-east-1"), "aws_dynamodb_table.locks_us_east_1"},
		{row("aws_dynamodb_table", "locks", "locks", "eu-west-1"), "aws_dynamodb_table.locks_eu_west_1"},
		{child("aws_s3_bucket_policy", "b", "b", "assets"), "aws_s3_bucket_policy.assets"},
		{child("aws_iam_role_policy_attachment", "ci/arn:aws:iam::aws:policy/ReadOnlyAccess", "ci", "ci"), "aws_iam_role_policy_attachment.ci_read_only_access"},
		{child("aws_iam_role_policy_attachment", "ci/arn:aws:iam::aws:policy/job-function/Billing", "ci", "ci"), "aws_iam_role_policy_attachment.ci_billing"},
	}
	var rows []result.Resource
	for _, c := range cases {
		rows = append(rows, c.row)
	}
	imports := importgen.Blocks(rows, importgen.Options{Taken: []string{"aws_vpc.main"}}).Imports
	for i, c := range cases {
		if imports[i].Address != c.want {
			t.Errorf("%s: got %s, want %s", c.row.ID, imports[i].Address, c.want)
		}
	}
}

func TestRegions(t *testing.T) {
	providers := []importgen.Provider{
		{Alias: "again", Region: "us-east-1"}, {Region: "us-east-1"}, {Alias: "eu", Region: "eu-west-1"},
		{Alias: "us_west_2", Region: "us-west-2", Avoid: true},
	}
	for _, c := range []struct {
		region       string
		major        int
		id, provider string
		addsProvider bool
	}{
		{"", 5, "x", "", false},
		{"us-east-1", 6, "x", "", false},
		{"eu-west-1", 6, "x", "aws.eu", false},
		{"ap-south-1", 0, "x@ap-south-1", "", false},
		{"us-west-2", 6, "x@us-west-2", "", false},
		{"ap-south-1", 5, "x", "aws.ap_south_1", true},
		{"us-west-2", 5, "x", "aws.us_west_2_2", true},
	} {
		rows := []result.Resource{row("aws_vpc", "x", "", c.region), row("aws_vpc", "y", "", c.region)}
		output := importgen.Blocks(rows, importgen.Options{Providers: providers, MaxProviderMajor: c.major})
		got, added := output.Imports[0], bytes.Count(output.HCL, []byte(`provider "aws"`))
		if got.ID != c.id || got.Provider != c.provider || added > 1 || (added == 1) != c.addsProvider {
			t.Errorf("%+v: got\n%s", c, output.HCL)
		}
	}
}

func TestExistingBlocksMatchByRegion(t *testing.T) {
	var rows []result.Resource
	for _, region := range []string{"us-east-1", "eu-west-1", "ap-south-1", "us-west-2"} {
		rows = append(rows, row("aws_key_pair", "ops", "", region))
	}
	output := importgen.Blocks(rows, importgen.Options{
		Providers: []importgen.Provider{{Region: "us-east-1"}, {Alias: "eu", Region: "eu-west-1"}},
		Existing: []result.Import{
			{Address: "aws_key_pair.c", Type: "aws_key_pair", ID: "ops@ap-south-1"},
			{Address: "aws_key_pair.b", Type: "aws_key_pair", ID: "ops", Provider: "aws.eu"},
			{Address: "aws_key_pair.ops[0]", Type: "aws_key_pair", ID: "ops"},
		},
	})
	var got []string
	for _, entry := range output.Imports {
		got = append(got, entry.Address)
	}
	want := []string{"aws_key_pair.ops[0]", "aws_key_pair.b", "aws_key_pair.c", "aws_key_pair.ops_us_west_2"}
	if !slices.Equal(got, want) || output.Added != 1 {
		t.Errorf("got %v with %d added, want %v with 1", got, output.Added, want)
	}
}

func TestSkipped(t *testing.T) {
	refused := row("aws_iam_access_key", "k", "", "")
	refused.NoImport = "its secret cannot be imported"
	output := importgen.Blocks([]result.Resource{
		refused, row("aws_vpc", " ", "", ""), row("aws_vpc {", "x", "", ""), row("aws_vpc", "e\u0301", "", ""), row("aws_vpc", "x", "", "moon"),
		{Status: result.Managed, Type: "aws_vpc", ID: "vpc-1"},
	}, importgen.Options{})
	if len(output.Skipped) != 5 || output.Skipped[0].Reason != refused.NoImport || len(output.Imports)+len(output.HCL) != 0 {
		t.Errorf("got %+v", output)
	}
	here, there := row("aws_iam_role", "ci", "", ""), row("aws_iam_role", "ci", "", "")
	here.Account, there.Account = "111111111111", "222222222222"
	if output := importgen.Blocks([]result.Resource{here, there}, importgen.Options{}); len(output.Skipped) != 2 {
		t.Errorf("two accounts: got %+v", output)
	}
}

func TestAnyTextGivesSoundBlocks(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	pieces := rapid.SampledFrom([]string{"a", "A", "1", "-", "_", "$", "%", "{", "}", "${", "%{", "$${", "%%{", "~", `"`, `\`, "\n", "\r", "#", "*/", "é", "\u2028", "\x00", "/"})
	text := rapid.Map(rapid.SliceOfN(pieces, 1, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		var rows []result.Resource
		for _, id := range rapid.SliceOfNDistinct(text, 1, 30, rapid.ID).Draw(t, "ids") {
			rows = append(rows, row("aws_vpc", id, text.Draw(t, "name"), rapid.SampledFrom([]string{"", "eu-west-1"}).Draw(t, "region")))
		}
		options := importgen.Options{Taken: []string{"aws_vpc.a"}}
		output := importgen.Blocks(rows, options)
		file, diagnostics := hclsyntax.ParseConfig(output.HCL, "", hcl.InitialPos)
		if diagnostics.HasErrors() || !bytes.Equal(hclwrite.Format(output.HCL), output.HCL) {
			t.Fatalf("%v in\n%s", diagnostics, output.HCL)
		}
		body := file.Body.(*hclsyntax.Body)
		if len(body.Blocks) != len(rows)-len(output.Skipped) || len(body.Attributes) > 0 {
			t.Fatalf("wrong blocks in\n%s", output.HCL)
		}
		seen := map[string]bool{"aws_vpc.a": true}
		for i, entry := range output.Imports {
			id, _ := body.Blocks[i].Body.Attributes["id"].Expr.Value(nil)
			if id.AsString() != entry.ID || seen[entry.Address] || !hclsyntax.ValidIdentifier(strings.TrimPrefix(entry.Address, "aws_vpc.")) {
				t.Fatalf("%+v is read as %q in\n%s", entry, id.AsString(), output.HCL)
			}
			seen[entry.Address] = true
		}
		slices.Reverse(rows)
		reversed := importgen.Blocks(rows, options).Imports
		slices.Reverse(reversed)
		if diff := cmp.Diff(output.Imports, reversed); diff != "" {
			t.Fatalf("order changes addresses: %s", diff)
		}
		options.Existing = output.Imports
		if again := importgen.Blocks(rows, options); again.Added != 0 {
			t.Fatalf("a rerun adds\n%s", again.HCL)
		}
	})
}
