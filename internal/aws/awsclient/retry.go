package awsclient

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/takeover/takeover/internal/aws/cloud"
)

const (
	// Throttling passes, so it is waited out: about five minutes in all.
	throttledAttempts = 40
	// Anything else that fails this often in a row will not pass soon.
	otherAttempts = 3
	firstDelay    = 100 * time.Millisecond
	longestDelay  = 12 * time.Second
)

func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = throttledAttempts
		// The SDK's shared budget would fail calls outright once a scan had spent it.
		o.RateLimiter = ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(backoff)
		o.Retryables = append([]retry.IsErrorRetryable{retry.IsErrorRetryableFunc(retryable)}, o.Retryables...)
	})
}

func retryable(err error) aws.Ternary {
	switch {
	case errors.Is(err, errHung), classify(err) == cloud.NoEndpoint:
		return aws.FalseTernary
	case Status(err) == http.StatusTooManyRequests:
		return aws.TrueTernary
	}
	return aws.UnknownTernary
}

func backoff(attempt int, err error) (time.Duration, error) {
	if attempt >= otherAttempts && !throttled(err) {
		return 0, err
	}
	ceiling := min(firstDelay<<min(max(attempt-1, 0), 10), longestDelay)
	return ceiling/2 + rand.N(ceiling/2), nil
}
