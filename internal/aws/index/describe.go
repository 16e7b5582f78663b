package index

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/aws/typeinfo"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// item is one entry of either index.
type item struct {
	arn, account, region string
	// stackType is CloudFormation's name for its type, if given, and label the index's own.
	stackType, label string
	tags             map[string]string
	// fields is the part of its configuration that was asked for. Only Config has one.
	fields tfstate.Value
}

func tagsOf(list tfstate.Value, key, value string) map[string]string {
	tags := map[string]string{}
	for tag := range list.Elements() {
		tags[tag.Get(key).Text()] = tag.Get(value).Text()
	}
	return tags
}

func isTrue(v tfstate.Value) bool { return v.JSON() == "true" }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// describe adds what an item's name and fields say of who made it. The matcher reads the tags.
func describe(it *item, parsed arn.ARN, ref cloud.Ref) cloud.Resource {
	f, owner := it.fields, it.fields.Get("ownerId").Text()
	r := cloud.Resource{Key: ref.Key, ARN: it.arn, Tags: it.tags, Account: when(cloud.IsAccount(owner), owner)}
	switch ref.Type {
	case "aws_vpc":
		r.Default = when(isTrue(f.Get("isDefault")), "the region's default VPC")
	case "aws_subnet":
		r.Default = when(isTrue(f.Get("defaultForAz")), "the zone's default subnet")
	case "aws_network_acl":
		r.Default = when(isTrue(f.Get("isDefault")), "its VPC's default network ACL")
	case "aws_security_group":
		r.Name = f.Get("groupName").Text()
		r.Default = when(r.Name == "default", "its VPC's default security group")
	case "aws_route_table":
		for association := range f.Get("associations").Elements() {
			if isTrue(association.Get("main")) {
				r.Default = "its VPC's main route table"
			}
		}
	case "aws_internet_gateway":
		for attachment := range f.Get("attachments").Elements() {
			r.DefaultWith = cloud.Ref{Type: "aws_vpc", Key: attachment.Get("vpcId").Text()}
		}
	case "aws_network_interface":
		r.Owner = madeWith(f.Get("attachment"))
		if isTrue(f.Get("requesterManaged")) {
			r.Owner = "made by an AWS service"
		}
	case "aws_ebs_volume":
		for attachment := range f.Get("attachments").Elements() {
			r.Owner = madeWith(attachment)
		}
	case "aws_instance":
		state := f.At("state.name").Text()
		r.Gone = state == "terminated" || state == "shutting-down"
	case "aws_kms_key":
		r.Default = when(f.Get("keyManager").Text() == "AWS", "an AWS managed key")
		r.Gone = strings.HasSuffix(f.Get("keyState").Text(), "Deletion")
	case "aws_db_subnet_group":
		r.Default = when(r.Key == "default" || strings.HasPrefix(r.Key, "default-vpc-"), "the subnet group that RDS makes")
	case "aws_iam_role":
		r.Default = cloud.StockRole(strings.TrimPrefix(parsed.Resource, "role"), r.Key)
	case "aws_secretsmanager_secret":
		service := it.tags["aws:secretsmanager:owningService"]
		r.Owner = when(service != "", "made by the "+service+" service")
	case "aws_s3_bucket":
		r.Region = when(cloud.IsRegion(it.region), it.region)
	}
	if importID := typeinfo.Of(ref.Type).ARN.ImportID; importID != nil {
		r.ID = importID(parsed)
	}
	return r
}

func madeWith(attachment tfstate.Value) string {
	instance := attachment.Get("instanceId").Text()
	return when(instance != "" && isTrue(attachment.Get("deleteOnTermination")), "made with instance "+instance)
}
