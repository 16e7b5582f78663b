package replay

import (
	"fmt"
	"net/http"
)

// notFound holds the calls for which AWS says "there is none" with a 404. An
// empty success would read as a setting that exists.
var notFound = map[operation]string{
	{"apigateway", "GetDomainName"}:            "NotFoundException",
	{"apigatewayv2", "GetApiMapping"}:          "NotFoundException",
	{"apigatewayv2", "GetAuthorizer"}:          "NotFoundException",
	{"apigatewayv2", "GetDomainName"}:          "NotFoundException",
	{"ecr", "GetLifecyclePolicy"}:              "LifecyclePolicyNotFoundException",
	{"ecr", "GetRepositoryPolicy"}:             "RepositoryPolicyNotFoundException",
	{"efs", "DescribeFileSystemPolicy"}:        "PolicyNotFound",
	{"iam", "GetAccountPasswordPolicy"}:        "NoSuchEntity",
	{"iam", "GetLoginProfile"}:                 "NoSuchEntity",
	{"lambda", "GetFunctionEventInvokeConfig"}: "ResourceNotFoundException",
	{"lambda", "GetFunctionUrlConfig"}:         "ResourceNotFoundException",
	{"lambda", "GetPolicy"}:                    "ResourceNotFoundException",
	{"s3", "GetBucketCors"}:                    "NoSuchCORSConfiguration",
	{"s3", "GetBucketEncryption"}:              "ServerSideEncryptionConfigurationNotFoundError",
	{"s3", "GetBucketLifecycleConfiguration"}:  "NoSuchLifecycleConfiguration",
	{"s3", "GetBucketOwnershipControls"}:       "OwnershipControlsNotFoundError",
	{"s3", "GetBucketPolicy"}:                  "NoSuchBucketPolicy",
	{"s3", "GetBucketPolicyStatus"}:            "NoSuchBucketPolicy",
	{"s3", "GetBucketReplication"}:             "ReplicationConfigurationNotFoundError",
	{"s3", "GetBucketTagging"}:                 "NoSuchTagSet",
	{"s3", "GetBucketWebsite"}:                 "NoSuchWebsiteConfiguration",
	{"s3", "GetObject"}:                        "NoSuchKey",
	{"s3", "GetObjectLockConfiguration"}:       "ObjectLockConfigurationNotFoundError",
	{"s3", "GetPublicAccessBlock"}:             "NoSuchPublicAccessBlockConfiguration",
	{"s3", "HeadObject"}:                       "NotFound",
	{"s3control", "GetPublicAccessBlock"}:      "NoSuchPublicAccessBlockConfiguration",
	{"sns", "GetSubscriptionAttributes"}:       "NotFound",
}

// nothing is the answer of an account that has none of what was asked for.
func nothing(c *call) reply {
	if code, ok := notFound[c.operation]; ok {
		return missing(c, code)
	}
	if c.operation == (operation{"ec2", "DescribeRegions"}) { // Every account has the region that answers.
		const regions = "<DescribeRegionsResponse><regionInfo><item><regionName>%s</regionName></item></regionInfo></DescribeRegionsResponse>"
		return written(http.StatusOK, "text/xml", regions, c.region)
	}
	switch c.protocol {
	case query:
		return written(http.StatusOK, "text/xml", "<%[1]sResponse><%[1]sResult/></%[1]sResponse>", c.name)
	case ec2Query:
		return written(http.StatusOK, "text/xml", "<%sResponse/>", c.name)
	case restXML:
		// The SDK does not read the root's name, and needs a root to make the reply's outer struct.
		return written(http.StatusOK, "application/xml", "<%sResult/>", c.name)
	}
	return written(http.StatusOK, "application/json", "{}")
}

func missing(c *call, code string) reply {
	switch {
	case c.protocol == anyJSON:
		return written(http.StatusNotFound, "application/json", `{"__type":%q}`, code)
	case c.service == "s3":
		return written(http.StatusNotFound, "application/xml", "<Error><Code>%s</Code></Error>", code)
	}
	return written(http.StatusNotFound, "text/xml", "<ErrorResponse><Error><Code>%s</Code></Error></ErrorResponse>", code)
}

func written(status int, contentType, format string, args ...any) reply {
	return reply{status, http.Header{"Content-Type": {contentType}}, fmt.Appendf(nil, format, args...)}
}
