package catalog

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/takeover/takeover/internal/aws/cloud"
)

var ec2Types = slices.Concat(service{instance, volume, launchTemplate, spotRequest, keyPair, placementGroup, ec2Tag},
	ebsTypes, networkInterfaceTypes)

// formOverHTTP is an alias that the emulator has not tested.
func formOverHTTP(name string, original spec) *declaration {
	return form(spec{Name: name, As: []string{original.Name}, Key: original.Key, ID: original.ID,
		Claims: original.Claims, ParentKey: original.ParentKey,
		Inline: original.Inline, Rank: original.Rank, Tested: overHTTP})
}

// settingOfOverHTTP is settingOf, for a type that the emulator has not tested.
func settingOfOverHTTP(name, target string, key cloud.Template, inline ...cloud.Inline) *declaration {
	d := settingOf(name, target, key, inline...)
	d.Tested = overHTTP
	return d
}

// ec2Ended reports whether a state is one that nothing comes back from. EC2 does not keep to the case that it documents.
func ec2Ended[State ~string](state State) bool {
	return slices.Contains([]string{"deleting", "deleted", "rejected", "failed", "expired", "delete-complete",
		"disassociated", "detached"}, strings.ToLower(string(state)))
}

var instance = define(spec{Name: "aws_instance", Unique: true, Stack: "AWS::EC2::Instance", Needs: []string{"aws_autoscaling_group"},
	Inline: []cloud.Inline{shared(inline("ebs_block_device", "aws_ebs_volume", "{id}:", "{device_name}"))}},
	walk("ec2:DescribeInstances", func(s *regionScan) ([]types.Instance, error) {
		return pages(s, ec2.NewDescribeInstancesPaginator(s.ec2(),
			&ec2.DescribeInstancesInput{MaxResults: limit(1000), IncludeManagedResources: new(true)}),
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
				r.Owns = append(r.Owns, ref("aws_ebs_volume", device.Ebs.VolumeId),
					cloud.Ref{Type: "aws_volume_attachment", Key: volumeAttachmentKey(device.DeviceName, device.Ebs.VolumeId, i.InstanceId)})
			}
		}
		if i.SpotInstanceRequestId != nil {
			r.Owns = append(r.Owns, ref("aws_spot_instance_request", i.SpotInstanceRequestId))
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

var volume = define(spec{Name: "aws_ebs_volume", Unique: true, Rank: cloud.DataStore, Stack: "AWS::EC2::Volume",
	Needs: []string{"aws_instance"}},
	walk("ec2:DescribeVolumes", func(s *regionScan) ([]types.Volume, error) {
		return pages(s, ec2.NewDescribeVolumesPaginator(s.ec2(),
			&ec2.DescribeVolumesInput{MaxResults: limit(500), IncludeManagedResources: new(true)}),
			func(o *ec2.DescribeVolumesOutput) []types.Volume { return o.Volumes })
	}),
	func(v types.Volume) resource {
		return resource{Key: str(v.VolumeId), Tags: ec2Tags(v.Tags), Owner: operator(v.Operator),
			Also: wrap(v.Attachments, func(a types.VolumeAttachment) string { return str(a.InstanceId) + ":" + str(a.Device) }),
			Gone: v.State == types.VolumeStateDeleted || v.State == types.VolumeStateDeleting}
	})

var launchTemplate = define(spec{Name: "aws_launch_template", Unique: true, Stack: "AWS::EC2::LaunchTemplate"},
	walk("ec2:DescribeLaunchTemplates", func(s *regionScan) ([]types.LaunchTemplate, error) {
		return pages(s, ec2.NewDescribeLaunchTemplatesPaginator(s.ec2(),
			&ec2.DescribeLaunchTemplatesInput{MaxResults: limit(200), IncludeManagedResources: new(true)}),
			func(o *ec2.DescribeLaunchTemplatesOutput) []types.LaunchTemplate { return o.LaunchTemplates })
	}),
	func(t types.LaunchTemplate) resource {
		return resource{Key: str(t.LaunchTemplateId), Name: str(t.LaunchTemplateName), Tags: ec2Tags(t.Tags), Owner: operator(t.Operator)}
	})

// Launching any Spot instance leaves a request behind, so the instance owns it unless a state holds the request.
var spotRequest = define(spec{Name: "aws_spot_instance_request", Unique: true, Needs: []string{"aws_instance"}, Tested: overHTTP,
	NoImport: "the provider documents no import for it",
	Inline: []cloud.Inline{regardless(inline("spot_instance_id", "aws_instance", "", "")),
		shared(inline("ebs_block_device", "aws_ebs_volume", "{spot_instance_id}:", "{device_name}"))}},
	walk("ec2:DescribeSpotInstanceRequests", func(s *regionScan) ([]resource, error) {
		// Described page by page, so that the user data is not kept.
		return pages(s, ec2.NewDescribeSpotInstanceRequestsPaginator(s.ec2(), &ec2.DescribeSpotInstanceRequestsInput{MaxResults: limit(1000)}),
			func(o *ec2.DescribeSpotInstanceRequestsOutput) []resource {
				return wrap(o.SpotInstanceRequests, describeSpotRequest)
			})
	}), self)

func describeSpotRequest(r types.SpotInstanceRequest) resource {
	running := str(orZero(r.Status).Code) == "request-canceled-and-instance-running"
	return resource{Key: str(r.SpotInstanceRequestId), Tags: ec2Tags(r.Tags),
		Gone: !running && (r.State == types.SpotInstanceStateCancelled || r.State == types.SpotInstanceStateClosed ||
			r.State == types.SpotInstanceStateFailed)}
}

var keyPair = define(spec{Name: "aws_key_pair", Key: "{key_name,id}", Stack: "AWS::EC2::KeyPair"},
	walk("ec2:DescribeKeyPairs", func(s *regionScan) ([]types.KeyPairInfo, error) {
		o, err := s.ec2().DescribeKeyPairs(s, nil)
		return field(o, err, func() []types.KeyPairInfo { return o.KeyPairs })
	}),
	func(k types.KeyPairInfo) resource {
		return resource{Key: str(k.KeyName), Name: str(k.KeyName), Tags: ec2Tags(k.Tags)}
	})

var placementGroup = define(spec{Name: "aws_placement_group", Key: "{name,id}", Stack: "AWS::EC2::PlacementGroup", Tested: overHTTP},
	walk("ec2:DescribePlacementGroups", func(s *regionScan) ([]types.PlacementGroup, error) {
		o, err := s.ec2().DescribePlacementGroups(s, nil)
		return field(o, err, func() []types.PlacementGroup { return o.PlacementGroups })
	}),
	func(g types.PlacementGroup) resource {
		parsed, _ := arn.Parse(str(g.GroupArn))
		return resource{Key: str(g.GroupName), Name: str(g.GroupName), ARN: str(g.GroupArn), Account: parsed.AccountID, Tags: ec2Tags(g.Tags),
			Owner: operator(g.Operator), Gone: ec2Ended(g.State)}
	})

// A tag is a resource only if a state holds it, so only the tags of the resources that states name are read.
var ec2Tag = define(spec{Name: "aws_ec2_tag", Key: "{resource_id},{key}", Tested: overHTTP},
	walk("ec2:DescribeTags", func(s *regionScan) ([]types.TagDescription, error) {
		ids := wrap(s.wanted.instances("aws_ec2_tag", s.region),
			func(w wantedInstance) string { return w.attributes.Get("resource_id").Text() })
		slices.Sort(ids)
		return inBatches(slices.Compact(ids), nil, 200, func(batch []string) ([]types.TagDescription, error) {
			return pages(s, ec2.NewDescribeTagsPaginator(s.ec2(),
				&ec2.DescribeTagsInput{MaxResults: limit(1000), Filters: ec2Filter("resource-id", batch...)}),
				func(o *ec2.DescribeTagsOutput) []types.TagDescription { return o.Tags })
		})
	}),
	func(t types.TagDescription) resource {
		return resource{Key: str(t.ResourceId) + "," + str(t.Key), Implicit: true}
	})

func ec2Filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}
