package catalog

import (
	"cmp"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

func (s *scope) sqs() *sqs.Client { return client(s, sqs.NewFromConfig) }

var sqsTypes = service{sqsQueue}

// queue has the URL that AWS gave, which has several forms, and the one form that imports.
type queue struct{ name, url, importURL string }

var sqsQueue = define(spec{Name: "aws_sqs_queue", Key: "{id,url|last}", ID: "{id}", Stack: "AWS::SQS::Queue"},
	walk("sqs:ListQueues", func(s *scope) ([]queue, error) {
		// Without a page size, SQS stops at 1,000 queues and gives no token.
		urls, err := pages(s, sqs.NewListQueuesPaginator(s.sqs(), &sqs.ListQueuesInput{MaxResults: limit(1000)}), func(o *sqs.ListQueuesOutput) []string { return o.QueueUrls })
		domain := cmp.Or(map[string]string{"aws-cn": "amazonaws.com.cn", "aws-eusc": "amazonaws.eu"}[s.session.Partition], "amazonaws.com")
		return wrap(urls, func(url string) queue {
			return queue{lastSegment(url), url, fmt.Sprintf("https://sqs.%s.%s/%s/%s", s.region, domain, s.session.Account, lastSegment(url))}
		}), err
	}),
	func(q queue) resource {
		return resource{Key: q.name, Name: q.name, ID: q.importURL, Also: []string{q.url}}
	})
