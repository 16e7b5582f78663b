package awsclient

// budget is the share of a request quota that a run may take: a token bucket.
// docs/performance.md gives the source of each figure.
type budget struct {
	perSecond, burst float64
	// perOperation counts each of a service's operations apart, and perAccount all regions together.
	perOperation, perAccount bool
}

// halfOf is for a quota that AWS documents as a token bucket.
func halfOf(perSecond, burst int) budget {
	return budget{perSecond: float64(perSecond) / 2, burst: float64(max(burst/2, 1))}
}

// halfRate is for a quota of so many calls a second. A full burst and a second's refill stay within it.
func halfRate(perSecond int) budget { return halfOf(perSecond, perSecond) }

// chosen is for calls that have no known quota.
func chosen(perSecond, burst float64) budget { return budget{perSecond: perSecond, burst: burst} }

func (b budget) each() budget {
	b.perOperation = true
	return b
}

func (b budget) global() budget {
	b.perAccount = true
	return b
}

// modest is for every service that budgets lacks.
var modest = chosen(5, 10)

// budgets is keyed by service, or by an operation that is counted apart from its service.
// Where a service's reads have several quotas, its entry has the lowest.
var budgets = map[string]budget{
	"acm":                     halfRate(8).each(),
	"apigateway":              halfOf(10, 40),
	"apigateway:GetResources": {perSecond: 1.25, burst: 2}, // Five every two seconds.
	"athena":                  halfOf(5, 10).each(),
	"cloudfront":              modest.global(),
	"cloudtrail:LookupEvents": halfRate(2),
	"cloudwatch":              halfRate(9).each(),
	"cognito-idp":             halfRate(5).each(),
	"ec2":                     halfOf(10, 50).each(),
	"ecs":                     halfOf(20, 50),
	"elasticloadbalancing":    halfOf(10, 40),
	"events":                  halfRate(50),
	"firehose":                halfRate(5).each(),
	"iam":                     chosen(30, 60).global(),
	"kinesis":                 halfRate(5).each(),
	"kms":                     halfRate(100).each(),
	"kms:DescribeKey":         halfRate(2000),
	"lambda":                  halfRate(15),
	"lambda:GetFunction":      halfRate(100),
	"lambda:GetPolicy":        halfRate(15),
	"logs":                    halfRate(5).each(),
	"logs:DescribeLogStreams": halfRate(25),

	"organizations":                                     halfOf(5, 8).each().global(),
	"organizations:DescribeOrganization":                halfOf(1, 2).global(),
	"organizations:DescribeOrganizationalUnit":          halfOf(2, 2).global(),
	"organizations:DescribePolicy":                      halfOf(2, 2).global(),
	"organizations:ListAWSServiceAccessForOrganization": halfOf(1, 3).global(),
	"organizations:ListDelegatedServicesForAccount":     halfOf(1, 3).global(),
	"organizations:ListRoots":                           halfOf(1, 2).global(),

	"route53":                      halfRate(5).global(),
	"route53resolver":              {perSecond: 4, burst: 1}, // Of five; a scan makes only a handful of calls.
	"s3":                           chosen(1000, 100),
	"secretsmanager":               halfRate(50).each(),
	"ses":                          halfRate(1).each(),
	"sns":                          halfRate(30).each(),
	"sns:GetSMSAttributes":         halfRate(20),
	"sns:ListPlatformApplications": halfRate(15),
	"sns:ListTagsForResource":      halfRate(10),
	"sqs":                          chosen(100, 100),
	"ssm:DescribeParameters":       halfRate(3),
	"sso":                          halfRate(20),
	"states":                       halfOf(5, 100).each(),
	"tag:GetResources":             halfRate(15),
	"wafv2":                        halfRate(5).each(),
	"wafv2:GetWebACLForResource":   halfRate(1),
	"wafv2:ListResourcesForWebACL": halfRate(1),
}

// snsAttributeRates are the regions where SNS allows more than 30 reads of attributes a second.
var snsAttributeRates = map[string]int{
	"us-east-1": 3000, "us-west-2": 900, "eu-west-1": 900,
	"us-east-2": 150, "us-west-1": 150, "eu-central-1": 150, "ap-south-1": 150,
	"ap-northeast-1": 150, "ap-northeast-2": 150, "ap-southeast-1": 150, "ap-southeast-2": 150,
}

// lane is a service or an operation, in a region or in all of them.
type lane struct{ name, region string }

// budgetFor returns an operation's budget in a region, and the lane of all calls that share it.
func budgetFor(op Operation, region string) (lane, budget) {
	shared := lane{string(op), region}
	if rate, ok := snsAttributeRates[region]; ok && (op == "sns:GetTopicAttributes" || op == "sns:GetSubscriptionAttributes") {
		return shared, halfRate(rate)
	}
	allowed, own := budgets[string(op)]
	if !own {
		var known bool
		allowed, known = budgets[op.Service()]
		if !known {
			allowed = modest
		}
		if !allowed.perOperation {
			shared.name = op.Service()
		}
	}
	if allowed.perAccount {
		shared.region = ""
	}
	return shared, allowed
}
