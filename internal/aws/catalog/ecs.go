package catalog

import (
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/takeover/takeover/internal/aws/cloud"
)

func (s *regionScan) ecs() *ecs.Client { return client(s, ecs.NewFromConfig) }

func ecsTags(tags []types.Tag) map[string]string {
	return tagMap(tags, func(t types.Tag) (*string, *string) { return t.Key, t.Value })
}

var ecsTypes = service{ecsCluster, ecsService, taskDefinition, ecsCapacityProvider, ecsClusterProviders}

var ecsCluster = define(spec{Name: "aws_ecs_cluster", Key: "{name}", Stack: "AWS::ECS::Cluster",
	Inline: []cloud.Inline{inlineSetting("capacity_providers", "aws_ecs_cluster_capacity_providers", "{name}")}},
	walk("ecs:ListClusters", func(s *regionScan) ([]types.Cluster, error) {
		arns, err := pages(s, ecs.NewListClustersPaginator(s.ecs(), nil), func(o *ecs.ListClustersOutput) []string { return o.ClusterArns })
		return inBatches(arns, err, 100, func(batch []string) ([]types.Cluster, error) {
			o, err := s.ecs().DescribeClusters(s,
				&ecs.DescribeClustersInput{Clusters: batch, Include: []types.ClusterField{types.ClusterFieldTags}})
			return field(o, err, func() []types.Cluster { return o.Clusters })
		})
	}).calling("ecs:DescribeClusters"),
	func(c types.Cluster) resource {
		tags := ecsTags(c.Tags)
		_, batch := tags["AWSBatchServiceTag"]
		return resource{Key: str(c.ClusterName), Name: str(c.ClusterName), ARN: str(c.ClusterArn), Tags: tags,
			Gone:  str(c.Status) == "INACTIVE",
			Owner: when(batch || strings.HasPrefix(str(c.ClusterName), "AWSBatch-"), "made by AWS Batch")}
	})

var ecsService = part(spec{Name: "aws_ecs_service", Key: "{cluster,=default|last}/{name}",
	ParentKey: "{cluster,=default|last}", Standalone: true, Stack: "AWS::ECS::Service"},
	each(ecsCluster, "ecs:ListServices", func(s *regionScan, c types.Cluster) ([]types.Service, error) {
		arns, err := pages(s, ecs.NewListServicesPaginator(s.ecs(), &ecs.ListServicesInput{Cluster: c.ClusterArn, MaxResults: limit(100)}),
			func(o *ecs.ListServicesOutput) []string { return o.ServiceArns })
		return inBatches(arns, unless(err, "ClusterNotFoundException"), 10, func(batch []string) ([]types.Service, error) {
			o, err := s.ecs().DescribeServices(s, &ecs.DescribeServicesInput{Cluster: c.ClusterArn, Services: batch})
			return field(o, err, func() []types.Service { return o.Services })
		})
	}).calling("ecs:DescribeServices"),
	func(c types.Cluster, v types.Service) resource {
		return resource{Key: str(c.ClusterName) + "/" + str(v.ServiceName), Name: str(v.ServiceName),
			ARN: str(v.ServiceArn), Gone: str(v.Status) == "INACTIVE"}
	})

var ecsClusterProviders = setting(spec{Name: "aws_ecs_cluster_capacity_providers", Key: "{cluster_name|last}",
	Stack: "AWS::ECS::ClusterCapacityProviderAssociations"}, ecsCluster,
	within(ecsCluster, func(c types.Cluster) []bool { return []bool{len(c.CapacityProviders) > 0} }),
	func(some bool) presence { return presentIf(some, unset) })

// One for Managed Instances belongs to a cluster, and is not sure to be listed unless that is named.
var ecsCapacityProvider = define(spec{Name: "aws_ecs_capacity_provider", Key: "{name}", ID: "{arn}",
	Stack: "AWS::ECS::CapacityProvider", Tested: overHTTP},
	walk("ecs:DescribeCapacityProviders", func(s *regionScan) ([]types.CapacityProvider, error) {
		return tokens(func(token *string) (*ecs.DescribeCapacityProvidersOutput, error) {
			return s.ecs().DescribeCapacityProviders(s, &ecs.DescribeCapacityProvidersInput{MaxResults: limit(10), NextToken: token})
		}, func(o *ecs.DescribeCapacityProvidersOutput) ([]types.CapacityProvider, *string) {
			return o.CapacityProviders, o.NextToken
		})
	}).orHeld("aws_ecs_capacity_provider", "ecs:DescribeCapacityProviders", func(p types.CapacityProvider) string { return str(p.Name) },
		func(s *regionScan, a value) ([]types.CapacityProvider, error) {
			o, err := s.ecs().DescribeCapacityProviders(s, &ecs.DescribeCapacityProvidersInput{CapacityProviders: a.Get("name").Texts()})
			return orZero(o).CapacityProviders, err
		}),
	func(p types.CapacityProvider) resource {
		name := str(p.Name)
		return resource{Key: name, ID: str(p.CapacityProviderArn), ARN: str(p.CapacityProviderArn), Name: name,
			Gone:    p.Status == types.CapacityProviderStatusInactive,
			Default: when(name == "FARGATE" || name == "FARGATE_SPOT", "a capacity provider that every account has")}
	})

// revision is an active revision of a task definition.
type revision struct {
	arn, family    string
	number, latest int
}

// A deployment registers new revisions of a family that Terraform made, so the family is what it owns.
var taskDefinition = define(spec{Name: "aws_ecs_task_definition", Key: "{family}:{revision}", ID: "{arn}",
	Stack:  "AWS::ECS::TaskDefinition",
	Inline: []cloud.Inline{regardless(inline("family", "aws_ecs_task_definition", "family ", ""))}},
	walk("ecs:ListTaskDefinitions", func(s *regionScan) ([]revision, error) {
		arns, err := pages(s,
			ecs.NewListTaskDefinitionsPaginator(s.ecs(), &ecs.ListTaskDefinitionsInput{Status: types.TaskDefinitionStatusActive}),
			func(o *ecs.ListTaskDefinitionsOutput) []string { return o.TaskDefinitionArns })
		return revisions(arns), err
	}),
	func(r revision) resource {
		return resource{Key: lastSegment(r.arn), ID: r.arn, ARN: r.arn, Name: r.family, Also: []string{"family " + r.family},
			Owner: when(r.number < r.latest, "an older revision of "+r.family)}
	})

func revisions(arns []string) []revision {
	latest := map[string]int{}
	all := wrap(arns, func(arn string) revision {
		family, digits, _ := strings.Cut(lastSegment(arn), ":")
		number, _ := strconv.Atoi(digits)
		latest[family] = max(latest[family], number)
		return revision{arn: arn, family: family, number: number}
	})
	for i, r := range all {
		all[i].latest = latest[r.family]
	}
	return all
}
