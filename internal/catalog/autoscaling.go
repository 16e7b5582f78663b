package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/takeover/takeover/internal/cloud"
)

func (s *scope) autoScaling() *autoscaling.Client { return client(s, autoscaling.NewFromConfig) }

var autoScalingTypes = service{autoScalingGroup}

var autoScalingGroup = define(spec{Name: "aws_autoscaling_group", Stack: "AWS::AutoScaling::AutoScalingGroup"},
	walk("autoscaling:DescribeAutoScalingGroups", func(s *scope) ([]types.AutoScalingGroup, error) {
		return pages(s, autoscaling.NewDescribeAutoScalingGroupsPaginator(s.autoScaling(), &autoscaling.DescribeAutoScalingGroupsInput{MaxRecords: limit(100)}),
			func(o *autoscaling.DescribeAutoScalingGroupsOutput) []types.AutoScalingGroup {
				return o.AutoScalingGroups
			})
	}),
	func(g types.AutoScalingGroup) resource {
		return resource{Key: str(g.AutoScalingGroupName), Name: str(g.AutoScalingGroupName), ARN: str(g.AutoScalingGroupARN),
			Tags: tagMap(g.Tags, func(t types.TagDescription) (*string, *string) { return t.Key, t.Value }),
			Owns: wrap(g.Instances, func(i types.Instance) cloud.Ref { return ref("aws_instance", i.InstanceId) })}
	})
