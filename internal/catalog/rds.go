package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"github.com/takeover/takeover/internal/cloud"
)

func (s *scope) rds() *rds.Client { return client(s, rds.NewFromConfig) }

func rdsTags(tags []types.Tag) map[string]string {
	return tagMap(tags, func(t types.Tag) (*string, *string) { return t.Key, t.Value })
}

var rdsTypes = service{dbInstance, dbSubnetGroup}

var dbInstances = walk("rds:DescribeDBInstances", func(s *scope) ([]types.DBInstance, error) {
	return pages(s, rds.NewDescribeDBInstancesPaginator(s.rds(), nil), func(o *rds.DescribeDBInstancesOutput) []types.DBInstance { return o.DBInstances })
})

func describeDBInstance(i types.DBInstance) resource {
	return resource{Key: str(i.DBInstanceIdentifier), Name: str(i.DBInstanceIdentifier), ARN: str(i.DBInstanceArn), Tags: rdsTags(i.TagList), Also: []string{str(i.DbiResourceId)}}
}

// Its id has been the resource ID since provider 5, and the identifier before.
var dbInstance = define(spec{Name: "aws_db_instance", Key: "{identifier|lower}", Fallback: "{resource_id}", Rank: cloud.DataStore, Stack: "AWS::RDS::DBInstance"},
	dbInstances.where(func(i types.DBInstance) bool { return str(i.DBClusterIdentifier) == "" }), describeDBInstance)

var dbSubnetGroup = define(spec{Name: "aws_db_subnet_group", Aliases: []string{"aws_docdb_subnet_group", "aws_neptune_subnet_group"},
	Key: "{name|lower}", Stack: "AWS::RDS::DBSubnetGroup"},
	walk("rds:DescribeDBSubnetGroups", func(s *scope) ([]types.DBSubnetGroup, error) {
		return pages(s, rds.NewDescribeDBSubnetGroupsPaginator(s.rds(), nil), func(o *rds.DescribeDBSubnetGroupsOutput) []types.DBSubnetGroup { return o.DBSubnetGroups })
	}),
	func(g types.DBSubnetGroup) resource {
		name := str(g.DBSubnetGroupName)
		return resource{Key: name, Name: name, ARN: str(g.DBSubnetGroupArn), Default: when(name == "default" || hasAnyPrefix(name, "default-vpc-"), "the subnet group that RDS makes")}
	})
