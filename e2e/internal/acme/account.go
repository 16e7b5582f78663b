//go:build e2e

package acme

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamodbtypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/takeover/takeover/e2e/internal/front"
	"github.com/takeover/takeover/e2e/internal/lab"
	"github.com/takeover/takeover/pkg/result"
)

// createBackends makes a neglected backend for production, and a sound one for staging.
func (b *builder) createBackends() {
	sound, yes := new("acme-tfstate-staging"), new(true)
	for _, bucket := range []string{"acme-tfstate", *sound} {
		b.must(b.s3.CreateBucket(b.ctx, &s3.CreateBucketInput{Bucket: &bucket}))
		b.expect(result.Unmanaged, "aws_s3_bucket", bucket)
	}
	b.must(b.s3.PutBucketVersioning(b.ctx, &s3.PutBucketVersioningInput{Bucket: sound,
		VersioningConfiguration: &s3types.VersioningConfiguration{Status: s3types.BucketVersioningStatusEnabled}}))
	b.must(b.s3.PutBucketEncryption(b.ctx, &s3.PutBucketEncryptionInput{Bucket: sound,
		ServerSideEncryptionConfiguration: &s3types.ServerSideEncryptionConfiguration{Rules: []s3types.ServerSideEncryptionRule{{
			ApplyServerSideEncryptionByDefault: &s3types.ServerSideEncryptionByDefault{SSEAlgorithm: s3types.ServerSideEncryptionAes256}}}}}))
	b.must(b.s3.PutPublicAccessBlock(b.ctx, &s3.PutPublicAccessBlockInput{Bucket: sound,
		PublicAccessBlockConfiguration: &s3types.PublicAccessBlockConfiguration{
			BlockPublicAcls: yes, IgnorePublicAcls: yes, BlockPublicPolicy: yes, RestrictPublicBuckets: yes}}))
	b.must(dynamodb.NewFromConfig(b.lab.Config(lab.Region)).CreateTable(b.ctx, &dynamodb.CreateTableInput{
		TableName: new("acme-locks"), BillingMode: dynamodbtypes.BillingModePayPerRequest,
		KeySchema:            []dynamodbtypes.KeySchemaElement{{AttributeName: new("LockID"), KeyType: dynamodbtypes.KeyTypeHash}},
		AttributeDefinitions: []dynamodbtypes.AttributeDefinition{{AttributeName: new("LockID"), AttributeType: dynamodbtypes.ScalarAttributeTypeS}}}))
	b.expect(result.Unmanaged, "aws_dynamodb_table", "acme-locks")
}

func (b *builder) changeManaged(prod lab.State) {
	config := b.lab.Config(lab.Region)
	b.allow(prod["aws_security_group.web"].Get("id"), 22, "0.0.0.0/0")
	b.record("contractor", "AuthorizeSecurityGroupIngress", "SecurityGroup", prod["aws_security_group.web"].Get("id"), 3)
	b.must(b.ec2.ModifyInstanceAttribute(b.ctx, &ec2.ModifyInstanceAttributeInput{
		InstanceId: new(prod["aws_instance.web"].Get("id")), InstanceType: &ec2types.AttributeValue{Value: new("t3.medium")}}))
	b.record("oncall", "ModifyInstanceAttribute", "Instance", prod["aws_instance.web"].Get("id"), 12)
	b.must(sqs.NewFromConfig(config).SetQueueAttributes(b.ctx, &sqs.SetQueueAttributesInput{
		QueueUrl: new(prod["aws_sqs_queue.jobs"].Get("url")), Attributes: map[string]string{"VisibilityTimeout": "120"}}))

	const deleted = "aws_sns_topic.alerts"
	b.must(sns.NewFromConfig(config).DeleteTopic(b.ctx, &sns.DeleteTopicInput{TopicArn: new(prod[deleted].Get("arn"))}))
	b.Managed = slices.DeleteFunc(b.Managed, func(address string) bool { return address == deleted })
	b.expect(result.Missing, "aws_sns_topic", prod[deleted].Get("arn"))

	// A plan sees neither of these two: no resource in the code owns them.
	b.expect(result.Unmanaged, "aws_vpc_security_group_ingress_rule", b.allow(prod["aws_security_group.db"].Get("id"), 5432, "192.0.2.7/32"))
	b.must(b.iam.PutRolePolicy(b.ctx, &iam.PutRolePolicyInput{RoleName: new("prod-app"), PolicyName: new("hotfix"),
		PolicyDocument: policy(`"Action": "s3:*", "Resource": "*"`)}))
	b.expect(result.Unmanaged, "aws_iam_role_policy", "prod-app:hotfix")
	// A refresh copies both into their parents' state, where they look as if Terraform had made them.
	b.lab.Apply(b.t, b.path("envs/prod"), "-refresh-only", "-target=aws_security_group.db", "-target=aws_iam_role.app")
}

// record adds a call to EC2 to the trail.
func (b *builder) record(user, call, kind, id string, daysAgo int) {
	b.Trail = append(b.Trail, front.Event{User: user, Region: lab.Region, Service: "ec2", Name: call,
		Kind: "AWS::EC2::" + kind, Resource: id, Time: time.Now().AddDate(0, 0, -daysAgo)})
}

func (b *builder) createByHand(prod lab.State) {
	group, err := b.ec2.CreateSecurityGroup(b.ctx, &ec2.CreateSecurityGroupInput{
		GroupName: new("legacy-app"), Description: new("legacy app"), VpcId: new(prod["module.network.aws_vpc.this"].Get("id"))})
	b.must(group, err)
	b.allow(*group.GroupId, 8080, "10.0.0.0/16")
	b.expect(result.Unmanaged, "aws_security_group", *group.GroupId)

	subnet := prod["module.network.aws_subnet.this[1]"].Get("id")
	b.expect(result.Unmanaged, "aws_instance", b.launch(subnet, *group.GroupId, "Cron box | do not stop ${ever}"))
	b.must(b.ec2.TerminateInstances(b.ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{b.launch(subnet, *group.GroupId, "terminated")}}))

	volume, err := b.ec2.CreateVolume(b.ctx, &ec2.CreateVolumeInput{AvailabilityZone: new("us-east-1a"), Size: new(int32(50))})
	b.must(volume, err)
	b.expect(result.Unmanaged, "aws_ebs_volume", *volume.VolumeId)
	vpc, err := b.ec2.CreateVpc(b.ctx, &ec2.CreateVpcInput{CidrBlock: new("172.20.0.0/16")})
	b.must(vpc, err)
	b.expect(result.Unmanaged, "aws_vpc", *vpc.Vpc.VpcId)

	b.must(b.iam.CreateRole(b.ctx, &iam.CreateRoleInput{RoleName: new("reporting"),
		AssumeRolePolicyDocument: policy(`"Action": "sts:AssumeRole", "Principal": {"Service": "lambda.amazonaws.com"}`)}))
	b.expect(result.Unmanaged, "aws_iam_role", "reporting")
	user := new("contractor")
	b.must(b.iam.CreateUser(b.ctx, &iam.CreateUserInput{UserName: user}))
	b.must(b.iam.CreateLoginProfile(b.ctx, &iam.CreateLoginProfileInput{UserName: user, Password: new(newSecret())}))
	b.must(b.iam.PutUserPolicy(b.ctx, &iam.PutUserPolicyInput{UserName: user, PolicyName: new("all"), PolicyDocument: policy(`"Action": "*", "Resource": "*"`)}))
	b.expect(result.Unmanaged, "aws_iam_user", *user)

	b.must(b.s3.CreateBucket(b.ctx, &s3.CreateBucketInput{Bucket: new("acme-eu-backups"),
		CreateBucketConfiguration: &s3types.CreateBucketConfiguration{LocationConstraint: s3types.BucketLocationConstraintEuWest1}}))
	b.expect(result.Unmanaged, "aws_s3_bucket", "acme-eu-backups")
	// The same name as a managed log group, in another region.
	b.must(cloudwatchlogs.NewFromConfig(b.lab.Config("eu-west-1")).CreateLogGroup(b.ctx, &cloudwatchlogs.CreateLogGroupInput{LogGroupName: new("/acme/api")}))
	b.expect(result.Unmanaged, "aws_cloudwatch_log_group", "/acme/api")
}

// createOwned adds a stack, and notes what else no state holds and yet is not unmanaged.
func (b *builder) createOwned() {
	config := b.lab.Config(lab.Region)
	b.must(cloudformation.NewFromConfig(config).CreateStack(b.ctx, &cloudformation.CreateStackInput{StackName: new("vendor"),
		TemplateBody: new(`{"Resources": {"Topic": {"Type": "AWS::SNS::Topic", "Properties": {"TopicName": "vendor-events"}}}}`)}))
	b.expect(result.Owned, "aws_sns_topic", "arn:aws:sns:"+lab.Region+":"+lab.Account+":vendor-events")

	workers, err := autoscaling.NewFromConfig(config).DescribeAutoScalingInstances(b.ctx, nil)
	b.must(workers, err)
	for _, worker := range workers.AutoScalingInstances {
		b.expect(result.Owned, "aws_instance", *worker.InstanceId)
	}
	vpcs, err := b.ec2.DescribeVpcs(b.ctx, &ec2.DescribeVpcsInput{Filters: []ec2types.Filter{{Name: new("isDefault"), Values: []string{"true"}}}})
	b.must(vpcs, err)
	b.expect(result.Default, "aws_vpc", *vpcs.Vpcs[0].VpcId)
}

// allow opens a TCP port, and returns the rule's ID.
func (b *builder) allow(group string, port int32, cidr string) string {
	out, err := b.ec2.AuthorizeSecurityGroupIngress(b.ctx, &ec2.AuthorizeSecurityGroupIngressInput{
		GroupId: &group, IpProtocol: new("tcp"), FromPort: &port, ToPort: &port, CidrIp: &cidr})
	b.must(out, err)
	return *out.SecurityGroupRules[0].SecurityGroupRuleId
}

// launch starts an instance, and returns its ID.
func (b *builder) launch(subnet, group, name string) string {
	out, err := b.ec2.RunInstances(b.ctx, &ec2.RunInstancesInput{
		ImageId: b.ami, InstanceType: ec2types.InstanceTypeT3Micro, MinCount: new(int32(1)), MaxCount: new(int32(1)), SubnetId: &subnet, SecurityGroupIds: []string{group},
		TagSpecifications: []ec2types.TagSpecification{{ResourceType: ec2types.ResourceTypeInstance, Tags: []ec2types.Tag{{Key: new("Name"), Value: &name}}}}})
	b.must(out, err)
	return *out.Instances[0].InstanceId
}

func policy(statement string) *string {
	return new(`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", ` + statement + `}]}`)
}
