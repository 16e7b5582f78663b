package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/takeover/takeover/internal/cloud"
)

func (s *scope) dynamoDB() *dynamodb.Client { return client(s, dynamodb.NewFromConfig) }

var dynamoDBTypes = service{
	dynamoDBTable,
	form(spec{Name: "aws_dynamodb_table_replica", As: []string{"aws_dynamodb_table"}, Key: "{global_table_arn|last}", Rank: cloud.DataStore, Tested: overHTTP}),
}

var dynamoDBTable = define(spec{Name: "aws_dynamodb_table", Key: "{name}", Rank: cloud.DataStore, Stack: "AWS::DynamoDB::Table",
	Inline: []cloud.Inline{{Attribute: "replica", Of: "aws_dynamodb_table", Always: true,
		Keys:   func(table, _ value) []string { return table.Get("name").Texts() },
		Region: "{region_name}"}}},
	walk("dynamodb:ListTables", func(s *scope) ([]string, error) {
		return pages(s, dynamodb.NewListTablesPaginator(s.dynamoDB(), nil), func(o *dynamodb.ListTablesOutput) []string { return o.TableNames })
	}), named)
