package catalog

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/takeover/takeover/internal/cloud"
)

func (s *scope) ec2() *ec2.Client { return client(s, ec2.NewFromConfig) }

func ec2Tags(tags []types.Tag) map[string]string {
	return tagMap(tags, func(t types.Tag) (*string, *string) { return t.Key, t.Value })
}

var vpcTypes = service{vpc, subnet, internetGateway, natGateway, elasticIP}

var vpc = define(spec{Name: "aws_vpc", Aliases: []string{"aws_default_vpc"}, Unique: true, Rank: cloud.Foundation, Stack: "AWS::EC2::VPC"},
	walk("ec2:DescribeVpcs", func(s *scope) ([]types.Vpc, error) {
		return pages(s, ec2.NewDescribeVpcsPaginator(s.ec2(), &ec2.DescribeVpcsInput{MaxResults: limit(1000)}),
			func(o *ec2.DescribeVpcsOutput) []types.Vpc { return o.Vpcs })
	}),
	func(v types.Vpc) resource {
		return resource{Key: str(v.VpcId), Tags: ec2Tags(v.Tags), Account: str(v.OwnerId), Default: when(yes(v.IsDefault), "the region's default VPC")}
	})

var subnet = define(spec{Name: "aws_subnet", Aliases: []string{"aws_default_subnet"}, Unique: true, Stack: "AWS::EC2::Subnet"},
	walk("ec2:DescribeSubnets", func(s *scope) ([]types.Subnet, error) {
		return pages(s, ec2.NewDescribeSubnetsPaginator(s.ec2(), &ec2.DescribeSubnetsInput{MaxResults: limit(1000)}),
			func(o *ec2.DescribeSubnetsOutput) []types.Subnet { return o.Subnets })
	}),
	func(n types.Subnet) resource {
		return resource{Key: str(n.SubnetId), ARN: str(n.SubnetArn), Tags: ec2Tags(n.Tags), Account: str(n.OwnerId),
			Default: when(yes(n.DefaultForAz), "the zone's default subnet")}
	})

var internetGateway = define(spec{Name: "aws_internet_gateway", Unique: true, Stack: "AWS::EC2::InternetGateway", Needs: []string{"aws_vpc"}},
	walk("ec2:DescribeInternetGateways", func(s *scope) ([]types.InternetGateway, error) {
		return pages(s, ec2.NewDescribeInternetGatewaysPaginator(s.ec2(), &ec2.DescribeInternetGatewaysInput{MaxResults: limit(1000)}),
			func(o *ec2.DescribeInternetGatewaysOutput) []types.InternetGateway { return o.InternetGateways })
	}),
	func(g types.InternetGateway) resource {
		r := resource{Key: str(g.InternetGatewayId), Tags: ec2Tags(g.Tags), Account: str(g.OwnerId)}
		for _, attachment := range g.Attachments {
			r.DefaultWith = ref("aws_vpc", attachment.VpcId)
		}
		return r
	})

var natGateway = define(spec{Name: "aws_nat_gateway", Unique: true, Stack: "AWS::EC2::NatGateway"},
	walk("ec2:DescribeNatGateways", func(s *scope) ([]types.NatGateway, error) {
		return pages(s, ec2.NewDescribeNatGatewaysPaginator(s.ec2(), &ec2.DescribeNatGatewaysInput{MaxResults: limit(1000)}),
			func(o *ec2.DescribeNatGatewaysOutput) []types.NatGateway { return o.NatGateways })
	}),
	func(g types.NatGateway) resource {
		return resource{Key: str(g.NatGatewayId), Tags: ec2Tags(g.Tags),
			Gone: g.State == types.NatGatewayStateDeleted || g.State == types.NatGatewayStateDeleting || g.State == types.NatGatewayStateFailed}
	})

var elasticIP = define(spec{Name: "aws_eip", Key: "{allocation_id,id}", Stack: "AWS::EC2::EIP"},
	walk("ec2:DescribeAddresses", func(s *scope) ([]types.Address, error) {
		o, err := s.ec2().DescribeAddresses(s, nil)
		return field(o, err, func() []types.Address { return o.Addresses })
	}),
	func(a types.Address) resource {
		tags := ec2Tags(a.Tags)
		return resource{Key: cmp.Or(str(a.AllocationId), str(a.PublicIp)), Also: []string{str(a.PublicIp)}, Name: cmp.Or(tags["Name"], str(a.PublicIp)), Tags: tags,
			Owner: when(a.ServiceManaged != "", "made by the "+string(a.ServiceManaged)+" service")}
	})
