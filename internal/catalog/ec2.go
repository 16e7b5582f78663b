package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/takeover/takeover/internal/cloud"
)

var ec2Types = service{instance, volume, launchTemplate}

var instance = define(spec{Name: "aws_instance", Unique: true, Stack: "AWS::EC2::Instance", Needs: []string{"aws_autoscaling_group"},
	Inline: []cloud.Inline{shared(inline("ebs_block_device", "aws_ebs_volume", "{id}:", "{device_name}"))}},
	walk("ec2:DescribeInstances", func(s *scope) ([]types.Instance, error) {
		return pages(s, ec2.NewDescribeInstancesPaginator(s.ec2(), &ec2.DescribeInstancesInput{MaxResults: limit(1000), IncludeManagedResources: new(true)}),
			func(o *ec2.DescribeInstancesOutput) (all []types.Instance) {
				for _, reservation := range o.Reservations {
					all = append(all, reservation.Instances...)
				}
				return all
			})
	}),
	func(i types.Instance) resource {
		r := resource{Key: str(i.InstanceId), Tags: ec2Tags(i.Tags), Owner: operator(i.Operator),
			Gone: i.State != nil && (i.State.Name == types.InstanceStateNameTerminated || i.State.Name == types.InstanceStateNameShuttingDown)}
		for _, device := range i.BlockDeviceMappings {
			// A volume attached after launch is kept on termination unless somebody says otherwise.
			if device.Ebs != nil && (str(device.DeviceName) == str(i.RootDeviceName) || yes(device.Ebs.DeleteOnTermination)) {
				r.Owns = append(r.Owns, ref("aws_ebs_volume", device.Ebs.VolumeId))
			}
		}
		return r
	})

// operator names the service that runs a resource on the account's behalf.
func operator(o *types.OperatorResponse) string {
	if o == nil {
		return ""
	}
	return when(yes(o.Managed), "made by "+str(o.Principal))
}

var volume = define(spec{Name: "aws_ebs_volume", Unique: true, Rank: cloud.DataStore, Stack: "AWS::EC2::Volume", Needs: []string{"aws_instance"}},
	walk("ec2:DescribeVolumes", func(s *scope) ([]types.Volume, error) {
		return pages(s, ec2.NewDescribeVolumesPaginator(s.ec2(), &ec2.DescribeVolumesInput{MaxResults: limit(500), IncludeManagedResources: new(true)}),
			func(o *ec2.DescribeVolumesOutput) []types.Volume { return o.Volumes })
	}),
	func(v types.Volume) resource {
		return resource{Key: str(v.VolumeId), Tags: ec2Tags(v.Tags), Owner: operator(v.Operator),
			Also: wrap(v.Attachments, func(a types.VolumeAttachment) string { return str(a.InstanceId) + ":" + str(a.Device) }),
			Gone: v.State == types.VolumeStateDeleted || v.State == types.VolumeStateDeleting}
	})

var launchTemplate = define(spec{Name: "aws_launch_template", Unique: true, Stack: "AWS::EC2::LaunchTemplate"},
	walk("ec2:DescribeLaunchTemplates", func(s *scope) ([]types.LaunchTemplate, error) {
		return pages(s, ec2.NewDescribeLaunchTemplatesPaginator(s.ec2(), &ec2.DescribeLaunchTemplatesInput{MaxResults: limit(200), IncludeManagedResources: new(true)}),
			func(o *ec2.DescribeLaunchTemplatesOutput) []types.LaunchTemplate { return o.LaunchTemplates })
	}),
	func(t types.LaunchTemplate) resource {
		return resource{Key: str(t.LaunchTemplateId), Name: str(t.LaunchTemplateName), Tags: ec2Tags(t.Tags), Owner: operator(t.Operator)}
	})
