package importgen_test

import (
	"slices"
	"testing"

	"github.com/takeover/takeover/pkg/importgen"
	"github.com/takeover/takeover/pkg/result"
)

func TestShortNames(t *testing.T) {
	part := func(kind, id, name, parentID, parentName string) result.Resource {
		one := child("aws_"+kind, id, parentID, parentName)
		one.Name = name
		return one
	}
	const ingress, egress = "vpc_security_group_ingress_rule", "vpc_security_group_egress_rule"
	rows := []result.Resource{
		part(ingress, "sgr-1", "legacy-app tcp 8080 from 10.0.0.0/16", "sg-1", "legacy-app"),
		part(ingress, "sgr-2", "legacy-app tcp 22 from 0.0.0.0/0", "sg-1", "legacy-app"),
		part(ingress, "sgr-3", "legacy-app tcp 22 from bastion", "sg-1", "legacy-app"),
		part(ingress, "sgr-4", "2nd udp 53 from web", "sg-2", "2nd"),
		part(egress, "sgr-5", "legacy-app all to 0.0.0.0/0", "sg-1", "legacy-app"),
		part("route53_record", "Z1_api.a.io_A_blue", "api.a.io A", "Z1", "a.io"),
		part("route53_record", "Z1_api.a.io_A_green", "api.a.io A", "Z1", "a.io"),
		part("route53_record", "Z1_*.a.io_A", "*.a.io A", "Z1", "a.io"),
		part("route53_record", "Z1_a.io_A", "a.io A", "Z1", "a.io"),
		part("route53_record", "Z2_a.io_A", "a.io A", "Z2", "a.io"),
		part("route", "rtb-1_0.0.0.0/0", "route to 0.0.0.0/0", "rtb-1", "public"),
		part("iam_role_policy_attachment", "ci/arn:aws:iam::aws:policy/ReadOnlyAccess", "", "ci", "ci"),
		part("s3_bucket_policy", "assets", "assets", "assets", "assets"),
	}
	want := []string{
		"legacy_app_ingress_8080", "legacy_app_ingress_22_from_anywhere", "legacy_app_ingress_22_from_bastion", "rule_2nd_ingress_udp_53",
		"legacy_app_egress_all", "api_a_io_a_blue", "api_a_io_a_green", "wildcard_a_io_a", "a_io_a_z1", "a_io_a_z2",
		"public_default", "ci_read_only_access", "assets",
	}
	var got []string
	for _, entry := range importgen.Blocks(rows, importgen.Options{ShortNames: true}).Imports {
		got = append(got, entry.Address[len(entry.Type)+1:])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
