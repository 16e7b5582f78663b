package catalog

import "github.com/aws/aws-sdk-go-v2/aws/arn"

// regionalARN spells the ARN of a resource in the region, for a listing that gives none.
func regionalARN(s *regionScan, prefix, name string) string {
	return arn.ARN{Partition: s.session.Partition, Service: prefix, Region: s.region, AccountID: s.session.Account, Resource: name}.String()
}

// namedARN is a resource that is its name and its ARN.
func namedARN(name, own *string) resource {
	return resource{Key: str(name), Name: str(name), ARN: str(own)}
}
