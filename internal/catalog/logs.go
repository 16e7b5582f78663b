package catalog

import (
	"strings"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
)

func (s *scope) logs() *logs.Client { return client(s, logs.NewFromConfig) }

var logsTypes = service{logGroup}

var logGroup = define(spec{Name: "aws_cloudwatch_log_group", Key: "{name}", Stack: "AWS::Logs::LogGroup"},
	walk("logs:DescribeLogGroups", func(s *scope) ([]types.LogGroup, error) {
		return pages(s, logs.NewDescribeLogGroupsPaginator(s.logs(), nil), func(o *logs.DescribeLogGroupsOutput) []types.LogGroup { return o.LogGroups })
	}),
	func(g types.LogGroup) resource {
		return resource{Key: str(g.LogGroupName), Name: str(g.LogGroupName), ARN: strings.TrimSuffix(str(g.Arn), ":*")}
	})
