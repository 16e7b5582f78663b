package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"github.com/takeover/takeover/internal/aws/cloud"
)

func (s *regionScan) rds() *rds.Client { return client(s, rds.NewFromConfig) }

func rdsTags(tags []types.Tag) map[string]string {
	return tagMap(tags, func(t types.Tag) (*string, *string) { return t.Key, t.Value })
}

var rdsTypes = slices.Concat(rdsEngineTypes, service{
	dbInstance, dbSubnetGroup, dbOptionGroup, dbSnapshot, dbEventSubscription,
	form(spec{Name: "aws_docdb_subnet_group", As: []string{"aws_db_subnet_group"}, Key: "{name|lower}", Tested: overHTTP}),
	form(spec{Name: "aws_neptune_subnet_group", As: []string{"aws_db_subnet_group"}, Key: "{name|lower}", Tested: overHTTP}),
	form(spec{Name: "aws_docdb_event_subscription", As: []string{"aws_db_event_subscription"}, Key: "{name|lower}", Tested: overHTTP}),
	form(spec{Name: "aws_neptune_event_subscription", As: []string{"aws_db_event_subscription"}, Key: "{name|lower}", Tested: overHTTP}),
	form(spec{Name: "aws_db_snapshot_copy", As: []string{"aws_db_snapshot"}, Key: "{target_db_snapshot_identifier|lower}", Tested: overHTTP}),
})

var dbInstances = walk("rds:DescribeDBInstances", func(s *regionScan) ([]types.DBInstance, error) {
	return pages(s, rds.NewDescribeDBInstancesPaginator(s.rds(), nil),
		func(o *rds.DescribeDBInstancesOutput) []types.DBInstance { return o.DBInstances })
})

func describeDBInstance(i types.DBInstance) resource {
	return resource{Key: str(i.DBInstanceIdentifier), Name: str(i.DBInstanceIdentifier), ARN: str(i.DBInstanceArn), Tags: rdsTags(i.TagList),
		Also: []string{str(i.DbiResourceId)}, Gone: str(i.DBInstanceStatus) == "deleting"}
}

// Its id has been the resource ID since provider 5, and the identifier before.
var dbInstance = define(spec{Name: "aws_db_instance", Key: "{identifier|lower}", Fallback: "{resource_id}",
	Rank: cloud.DataStore, Stack: "AWS::RDS::DBInstance",
	Needs: []string{"aws_rds_cluster_instance"},
	Claims: func(a value) []cloud.Claim {
		// The provider lets a member of an Aurora cluster be imported as this type.
		key, aurora := cloud.Template("{identifier|lower}").Spell(a), strings.HasPrefix(a.Get("engine").Text(), "aurora")
		return claimIf(key != "", cmp.Or(when(aurora, "aws_rds_cluster_instance"), "aws_db_instance"), key, "")
	}},
	dbInstances.where(func(i types.DBInstance) bool { return str(i.DBClusterIdentifier) == "" }), describeDBInstance)

var dbSubnetGroup = define(spec{Name: "aws_db_subnet_group", Key: "{name|lower}", Stack: "AWS::RDS::DBSubnetGroup"},
	walk("rds:DescribeDBSubnetGroups", func(s *regionScan) ([]types.DBSubnetGroup, error) {
		return pages(s, rds.NewDescribeDBSubnetGroupsPaginator(s.rds(), nil),
			func(o *rds.DescribeDBSubnetGroupsOutput) []types.DBSubnetGroup { return o.DBSubnetGroups })
	}),
	func(g types.DBSubnetGroup) resource {
		name := str(g.DBSubnetGroupName)
		return resource{Key: name, Name: name, ARN: str(g.DBSubnetGroupArn),
			Default: when(name == "default" || hasAnyPrefix(name, "default-vpc-"), "the subnet group that RDS makes")}
	})

var dbOptionGroup = define(spec{Name: "aws_db_option_group", Key: "{name|lower}", Stack: "AWS::RDS::OptionGroup", Tested: overHTTP},
	walk("rds:DescribeOptionGroups", func(s *regionScan) ([]types.OptionGroup, error) {
		return pages(s, rds.NewDescribeOptionGroupsPaginator(s.rds(), nil),
			func(o *rds.DescribeOptionGroupsOutput) []types.OptionGroup { return o.OptionGroupsList })
	}),
	func(g types.OptionGroup) resource {
		name := str(g.OptionGroupName)
		return resource{Key: name, Name: name, ARN: str(g.OptionGroupArn),
			Default: when(strings.HasPrefix(name, "default:"), "the engine's default option group")}
	})

var dbSnapshot = define(spec{Name: "aws_db_snapshot", Key: "{db_snapshot_identifier|lower}", Tested: overHTTP},
	walk("rds:DescribeDBSnapshots", func(s *regionScan) ([]types.DBSnapshot, error) {
		return pages(s, rds.NewDescribeDBSnapshotsPaginator(s.rds(), nil),
			func(o *rds.DescribeDBSnapshotsOutput) []types.DBSnapshot { return o.DBSnapshots })
	}),
	func(v types.DBSnapshot) resource {
		return resource{Key: str(v.DBSnapshotIdentifier), Name: str(v.DBSnapshotIdentifier), ARN: str(v.DBSnapshotArn),
			Tags: rdsTags(v.TagList),
			Owner: cmp.Or(when(str(v.SnapshotType) == "automated", "an automated backup of "+str(v.DBInstanceIdentifier)),
				when(str(v.SnapshotType) == "awsbackup", "made by AWS Backup"))}
	})

var dbEventSubscription = define(spec{Name: "aws_db_event_subscription", Key: "{name|lower}", Caseless: true,
	Stack: "AWS::RDS::EventSubscription", Tested: overHTTP},
	walk("rds:DescribeEventSubscriptions", func(s *regionScan) ([]types.EventSubscription, error) {
		return pages(s, rds.NewDescribeEventSubscriptionsPaginator(s.rds(), nil),
			func(o *rds.DescribeEventSubscriptionsOutput) []types.EventSubscription {
				return o.EventSubscriptionsList
			})
	}),
	func(e types.EventSubscription) resource {
		return resource{Key: str(e.CustSubscriptionId), Name: str(e.CustSubscriptionId), ARN: str(e.EventSubscriptionArn)}
	})
