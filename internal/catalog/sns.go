package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"github.com/takeover/takeover/internal/cloud"
)

func (s *scope) sns() *sns.Client { return client(s, sns.NewFromConfig) }

var snsTypes = service{topic}

var topic = define(spec{Name: "aws_sns_topic", Key: "{arn,id}", Stack: "AWS::SNS::Topic"},
	walk("sns:ListTopics", func(s *scope) ([]types.Topic, error) {
		return pages(s, sns.NewListTopicsPaginator(s.sns(), nil), func(o *sns.ListTopicsOutput) []types.Topic { return o.Topics })
	}),
	func(t types.Topic) resource {
		return resource{Key: str(t.TopicArn), ARN: str(t.TopicArn), Name: cloud.After(str(t.TopicArn), ":")}
	})
