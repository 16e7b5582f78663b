package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/takeover/takeover/internal/aws/cloud"
)

func (s *regionScan) dynamoDB() *dynamodb.Client { return client(s, dynamodb.NewFromConfig) }

var dynamoDBTypes = service{
	dynamoDBTable,
	form(spec{Name: "aws_dynamodb_table_replica", As: []string{"aws_dynamodb_table"}, Key: "{global_table_arn|last}",
		Rank: cloud.DataStore, Tested: overHTTP}),
}

var dynamoDBTable = define(spec{Name: "aws_dynamodb_table", Key: "{name}", Rank: cloud.DataStore,
	Stack: "AWS::DynamoDB::Table AWS::DynamoDB::GlobalTable",
	Inline: []cloud.Inline{{Attribute: "replica", Of: "aws_dynamodb_table", Region: "{region_name}",
		// The key names the region, which is all that tells a declared replica from one that a refresh copied.
		Keys: func(table, replica value) []string {
			return []string{table.Get("name").Text() + " in " + replica.Get("region_name").Text()}
		}}}},
	walk("dynamodb:ListTables", func(s *regionScan) ([]resource, error) {
		return pages(s, dynamodb.NewListTablesPaginator(s.dynamoDB(), nil), func(o *dynamodb.ListTablesOutput) []resource {
			return wrap(o.TableNames, func(name string) resource {
				return resource{Key: name, Name: name, Also: []string{name + " in " + s.region}}
			})
		})
	}), self)
