package catalog

import (
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/firehose"
	"github.com/aws/aws-sdk-go-v2/service/kinesis"

	"github.com/takeover/takeover/internal/aws/cloud"
)

func (s *regionScan) kinesis() *kinesis.Client { return client(s, kinesis.NewFromConfig) }

func (s *regionScan) firehose() *firehose.Client { return client(s, firehose.NewFromConfig) }

var kinesisTypes = service{kinesisStream, deliveryStream}

var kinesisStream = define(spec{Name: "aws_kinesis_stream", Key: "{name}", Rank: cloud.DataStore, Stack: "AWS::Kinesis::Stream"},
	walk("kinesis:ListStreams", func(s *regionScan) ([]string, error) {
		return pages(s, kinesis.NewListStreamsPaginator(s.kinesis(), nil),
			func(o *kinesis.ListStreamsOutput) []string { return o.StreamNames })
	}), named)

var deliveryStream = define(spec{Name: "aws_kinesis_firehose_delivery_stream", Key: "{name}", ID: "{arn}",
	Stack: "AWS::KinesisFirehose::DeliveryStream"},
	walk("firehose:ListDeliveryStreams", func(s *regionScan) ([]string, error) {
		names, err := tokens(func(token *string) (*firehose.ListDeliveryStreamsOutput, error) {
			return s.firehose().ListDeliveryStreams(s,
				&firehose.ListDeliveryStreamsInput{Limit: limit(10000), ExclusiveStartDeliveryStreamName: token})
		}, func(o *firehose.ListDeliveryStreamsOutput) ([]string, *string) {
			if names := o.DeliveryStreamNames; yes(o.HasMoreDeliveryStreams) && len(names) > 0 {
				return names, &names[len(names)-1]
			}
			return o.DeliveryStreamNames, nil
		})
		return wrap(names, func(name string) string {
			return arn.ARN{Partition: s.session.Partition, Service: "firehose", Region: s.region,
				AccountID: s.session.Account, Resource: "deliverystream/" + name}.String()
		}), err
	}),
	func(id string) resource {
		return resource{Key: lastSegment(id), ID: id, ARN: id, Name: lastSegment(id)}
	})
