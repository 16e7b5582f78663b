package match

import (
	"cmp"
	"strings"
)

// ownerTags are the tags that services and controllers put on what they make.
var ownerTags = []struct{ key, owner string }{
	{"aws:cloudformation:stack-name", "CloudFormation stack"},
	{"aws:autoscaling:groupName", "Auto Scaling group"},
	{"aws:ec2spot:fleet-request-id", "Spot Fleet"},
	{"aws:ec2:fleet-id", "EC2 Fleet"},
	{"aws:eks:cluster-name", "EKS cluster"},
	{"eks:cluster-name", "EKS cluster"},
	{"aws:elasticmapreduce:job-flow-id", "EMR cluster"},
	{"elasticbeanstalk:environment-name", "Elastic Beanstalk environment"},
	{"aws:backup:source-resource", "AWS Backup, from"},
	{"aws:dlm:lifecycle-policy-id", "Data Lifecycle Manager policy"},
	{"elbv2.k8s.aws/cluster", "the load balancer controller of cluster"},
	{"karpenter.sh/nodepool", "Karpenter node pool"},
	{"karpenter.k8s.aws/ec2nodeclass", "Karpenter node class"},
	{"kubernetes.io/service-name", "Kubernetes service"},
	{"kubernetes.io/created-for/pv/name", "Kubernetes volume"},
	{"CSIVolumeName", "Kubernetes volume"},
	{"cluster.k8s.amazonaws.com/name", "the network plugin of cluster"},
	{"node.k8s.amazonaws.com/instance_id", "the network plugin of node"},
}

func ownerByTag(tags map[string]string) string {
	if len(tags) == 0 {
		return ""
	}
	for _, tag := range ownerTags {
		if value, ok := tags[tag.key]; ok {
			return "made by " + tag.owner + " " + value
		}
	}
	// The value "shared" marks what people made for a cluster to use.
	var cluster string
	for key, value := range tags {
		if name, ok := strings.CutPrefix(key, "kubernetes.io/cluster/"); ok && value == "owned" {
			cluster = min(cmp.Or(cluster, name), name)
		}
	}
	if cluster != "" {
		return "made by Kubernetes cluster " + cluster
	}
	return ""
}
