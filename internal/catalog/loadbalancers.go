package catalog

import (
	"regexp"

	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func (s *scope) elb() *elb.Client { return client(s, elb.NewFromConfig) }

var loadBalancerTypes = service{loadBalancer, classicLoadBalancer}

// Kubernetes names a balancer after a service's UID, or k8s-NAMESPACE-NAME-HASH.
var kubernetesName = regexp.MustCompile(`^(a[0-9a-f]{31}|k8s-.+-[0-9a-f]{10})$`)

func byKubernetes(name *string) string {
	return when(kubernetesName.MatchString(str(name)), "made by Kubernetes, going by its name")
}

var loadBalancer = define(spec{Name: "aws_lb", Aliases: []string{"aws_alb"}, Stack: "AWS::ElasticLoadBalancingV2::LoadBalancer"},
	walk("elasticloadbalancing:DescribeLoadBalancers", func(s *scope) ([]types.LoadBalancer, error) {
		return pages(s, elb.NewDescribeLoadBalancersPaginator(s.elb(), &elb.DescribeLoadBalancersInput{PageSize: limit(400)}),
			func(o *elb.DescribeLoadBalancersOutput) []types.LoadBalancer { return o.LoadBalancers })
	}),
	func(b types.LoadBalancer) resource {
		return resource{Key: str(b.LoadBalancerArn), ARN: str(b.LoadBalancerArn), Name: str(b.LoadBalancerName), Owner: byKubernetes(b.LoadBalancerName)}
	})

var classicLoadBalancer = define(spec{Name: "aws_elb", Stack: "AWS::ElasticLoadBalancing::LoadBalancer", Tested: overHTTP},
	walk("elasticloadbalancing:DescribeLoadBalancers", func(s *scope) ([]classictypes.LoadBalancerDescription, error) {
		return pages(s, classic.NewDescribeLoadBalancersPaginator(client(s, classic.NewFromConfig), &classic.DescribeLoadBalancersInput{PageSize: limit(400)}),
			func(o *classic.DescribeLoadBalancersOutput) []classictypes.LoadBalancerDescription {
				return o.LoadBalancerDescriptions
			})
	}),
	func(b classictypes.LoadBalancerDescription) resource {
		return resource{Key: str(b.LoadBalancerName), Name: str(b.LoadBalancerName), Owner: byKubernetes(b.LoadBalancerName)}
	})
