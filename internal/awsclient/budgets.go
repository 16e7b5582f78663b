package awsclient

import "golang.org/x/time/rate"

// budget is the share of a service's request quota that a run may take.
type budget struct {
	perSecond rate.Limit
	burst     int
	// each means that the quota is counted for each operation, not for the service.
	each bool
}

// modest is for services that publish no quota.
var modest = budget{perSecond: 8, burst: 16}

// budgets is keyed by operation or by service.
var budgets = map[string]budget{
	"ec2":     {perSecond: 8, burst: 20, each: true},
	"route53": {perSecond: 3, burst: 1},
	"s3":      {perSecond: 1000, burst: 100},
}

// budgetFor returns an operation's budget, and the name of all that share it.
func budgetFor(op Operation) (string, budget) {
	if own, ok := budgets[string(op)]; ok {
		return string(op), own
	}
	shared, ok := budgets[op.Service()]
	if !ok {
		shared = modest
	}
	if shared.each {
		return string(op), shared
	}
	return op.Service(), shared
}
