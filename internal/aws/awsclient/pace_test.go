package awsclient

// Every clock here is synctest's, so the durations count waits and not the machine's speed.

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/time/rate"
)

const roundTrip = 50 * time.Millisecond

var errThrottled = &smithy.GenericAPIError{Code: "Throttling"}

// arrivals are the times at which a server got calls.
type arrivals struct {
	mu    sync.Mutex
	times []time.Time
}

func (a *arrivals) add() (number int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.times = append(a.times, time.Now())
	return len(a.times)
}

func (a *arrivals) busiestSecond() (most int) {
	for i, start := range a.times {
		end, _ := slices.BinarySearchFunc(a.times, start.Add(time.Second), time.Time.Compare)
		most = max(most, end-i)
	}
	return most
}

// together runs n calls side by side, and returns how long they took.
func together(n int, call func(i int)) time.Duration {
	start := time.Now()
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { call(i) })
	}
	all.Wait()
	return time.Since(start)
}

// insist repeats a call, with no pause of its own, until it is not throttled.
func insist(t *testing.T, p *pacer, op Operation, region string, refuse func() bool) {
	for errors.Is(p.attempt(t.Context(), op, region, func() error {
		defer time.Sleep(roundTrip)
		if refuse() {
			return errThrottled
		}
		return nil
	}), errThrottled) {
		continue
	}
}

func TestDocumentedQuotasAreHalfUsed(t *testing.T) {
	// Each row is one quota, in AWS's own figures, and calls that draw on it. A plain rate is its own burst.
	for _, c := range []struct {
		operations, regions string
		perSecond, burst    int
	}{
		{"acm:ListCertificates", "eu-west-1", 8, 8},
		{"apigateway:GetRestApis apigateway:GetApis apigateway:GetStages", "eu-west-1", 10, 40},
		{"cloudtrail:LookupEvents", "eu-west-1", 2, 2},
		{"cloudwatch:DescribeAlarms", "eu-west-1", 9, 9},
		{"ec2:DescribeInstances", "eu-west-1", 10, 50},
		{"ecs:ListClusters ecs:DescribeClusters", "eu-west-1", 20, 50},
		{"elasticloadbalancing:DescribeListeners elasticloadbalancing:DescribeRules", "eu-west-1", 10, 40},
		{"events:ListRules events:ListTargetsByRule", "eu-west-1", 50, 50},
		{"kinesis:ListStreams", "eu-west-1", 5, 5},
		{"kms:DescribeKey", "eu-west-1", 2000, 2000},
		{"lambda:ListFunctions lambda:ListAliases", "eu-west-1", 15, 15},
		{"lambda:GetPolicy", "eu-west-1", 15, 15},
		{"logs:DescribeSubscriptionFilters", "eu-west-1", 5, 5},
		{"organizations:ListRoots", "us-east-1 eu-west-1", 1, 2},
		{"route53:ListHostedZones route53:ListResourceRecordSets", "us-east-1 eu-west-1", 5, 5},
		{"ses:ListIdentities", "eu-west-1", 1, 1},
		{"sns:ListTopics", "us-east-1", 30, 30},
		{"sns:GetTopicAttributes", "eu-west-1", 900, 900},
		{"sns:GetTopicAttributes", "eu-central-1", 150, 150},
		{"sns:GetTopicAttributes", "eu-west-2", 30, 30},
		{"ssm:DescribeParameters", "eu-west-1", 3, 3},
		{"sso:ListPermissionSets sso:DescribePermissionSet", "eu-west-1", 20, 20},
		{"states:ListStateMachines", "eu-west-1", 5, 100},
		{"wafv2:ListResourcesForWebACL", "eu-west-1", 1, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			operations, regions := strings.Fields(c.operations), strings.Fields(c.regions)
			p, quota, calls := newPacer(), rate.NewLimiter(rate.Limit(c.perSecond), c.burst), c.burst/2+5*c.perSecond
			var got arrivals
			took := together(calls, func(i int) {
				insist(t, p, Operation(operations[i%len(operations)]), regions[i%len(regions)], func() bool {
					if got.add(); !quota.Allow() {
						t.Errorf("%s in %s: over the quota", c.operations, c.regions)
					}
					return false
				})
			})
			if most := got.busiestSecond(); most > c.burst || took < 8*time.Second || took > 11*time.Second {
				t.Errorf("%s in %s: %d calls in one second, and %s for what half the rate does in 10s", c.operations, c.regions, most, took)
			}
		})
	}
}

func TestSeparateQuotasDoNotWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, operations, regions := newPacer(), []Operation{"ses:ListIdentities", "ses:ListTemplates"}, []string{"us-east-1", "eu-west-1"}
		if took := together(4, func(i int) { insist(t, p, operations[i%2], regions[i/2], func() bool { return false }) }); took != roundTrip {
			t.Errorf("took %s", took)
		}
	})
}

func TestAStallIsNotFollowedByAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, resume := newPacer(), time.Now().Add(time.Minute)
		var got arrivals
		together(500, func(int) {
			insist(t, p, "lambda:ListAliases", "eu-west-1", func() bool {
				got.add()
				time.Sleep(time.Until(resume))
				return false
			})
		})
		if most := got.busiestSecond(); most > 15 {
			t.Errorf("%d calls in one second", most)
		}
	})
}

func TestThrottlingSlowsCallsUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Production leaves 10 calls a second of a budget of 100.
		p, left := newPacer(), rate.NewLimiter(10, 10)
		var got arrivals
		run := func(n int) time.Duration {
			return together(n, func(int) {
				insist(t, p, "sqs:GetQueueAttributes", "eu-west-1", func() bool { got.add(); return !left.Allow() })
			})
		}
		if took := run(1000); len(got.times) > 1250 || took > 2*time.Minute {
			t.Errorf("1000 calls took %d attempts and %s", len(got.times), took)
		}
		left.SetLimit(rate.Inf)
		if took := run(1000); took > 15*time.Second {
			t.Errorf("afterwards, 1000 calls took %s", took)
		}
	})
}

func TestStrayThrottlingCostsLittle(t *testing.T) {
	for _, op := range []Operation{"s3:GetBucketVersioning", "iam:ListAccessKeys", "route53:ListResourceRecordSets"} {
		synctest.Test(t, func(t *testing.T) {
			run := func(refuse func(number int) bool) time.Duration {
				p, got := newPacer(), &arrivals{}
				return together(2000, func(int) { insist(t, p, op, "us-east-1", func() bool { return refuse(got.add()) }) })
			}
			clean, throttled := run(func(int) bool { return false }), run(func(number int) bool { return number%9 == 0 })
			if throttled > 2*clean {
				t.Errorf("%s: %s with every ninth call throttled, and %s without", op, throttled, clean)
			}
		})
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		p, got := newPacer(), &arrivals{}
		took := together(10, func(int) {
			_ = p.attempt(ctx, "ses:ListIdentities", "eu-west-1", func() error { got.add(); return nil })
		})
		if took != time.Second || len(got.times) != 1 {
			t.Errorf("sent %d calls in %s", len(got.times), took)
		}
	})
}

type httpFunc func(*http.Request) (*http.Response, error)

func (f httpFunc) Do(r *http.Request) (*http.Response, error) { return f(r) }

// describeParameters makes 100 calls through the SDK, under a quota of three a second.
func describeParameters(t *testing.T, server httpFunc) time.Duration {
	client := ssm.NewFromConfig(aws.Config{Region: "eu-west-1", Retryer: newRetryer, HTTPClient: watch(server, DefaultTimeout),
		APIOptions: []func(*middleware.Stack) error{newPacer().install}})
	return together(100, func(int) { _, _ = client.DescribeParameters(t.Context(), nil) })
}

func TestRetriesArePacedToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got arrivals
		describeParameters(t, func(*http.Request) (*http.Response, error) {
			got.add()
			return &http.Response{StatusCode: http.StatusInternalServerError, Body: io.NopCloser(strings.NewReader("{}"))}, nil
		})
		if most := got.busiestSecond(); most > 3 || len(got.times) != 100*otherAttempts {
			t.Errorf("%d attempts, and %d in one second", len(got.times), most)
		}
	})
}

func TestDeadEndpointsWaitForNoToken(t *testing.T) {
	for name, c := range map[string]struct {
		server httpFunc
		limit  time.Duration
	}{
		"hung": {func(r *http.Request) (*http.Response, error) { <-r.Context().Done(); return nil, r.Context().Err() },
			DefaultTimeout * 12 / 10},
		"unresolvable": {func(*http.Request) (*http.Response, error) { return nil, &net.DNSError{IsNotFound: true} }, 0},
		"closed":       {func(*http.Request) (*http.Response, error) { return nil, &net.OpError{Op: "dial", Err: io.EOF} }, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			if took := describeParameters(t, c.server); took > c.limit {
				t.Errorf("%s: took %s", name, took)
			}
		})
	}
}

// Resolver is the one service of whose quota a scan takes more than half.
func TestResolverStaysBelowItsQuota(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPacer()
		var got arrivals
		together(30, func(int) {
			insist(t, p, "route53resolver:ListResolverRules", "eu-west-1", func() bool {
				got.add()
				return false
			})
		})
		if most := got.busiestSecond(); most != 4 {
			t.Errorf("%d calls in one second, of the 5 that AWS allows", most)
		}
	})
}
