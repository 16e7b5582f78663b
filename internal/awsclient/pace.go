package awsclient

import (
	"context"
	"sync"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// maxInFlight bounds the open connections of a run.
	maxInFlight = 256
	// maxPerService keeps one slow service in one region from taking them all.
	maxPerService = 48
)

// pacer holds calls to their service's budget. It acts on each attempt, and not
// on goroutines, so that a listing which waits for another holds no slot.
type pacer struct {
	inFlight *semaphore.Weighted
	mu       sync.Mutex
	slots    map[lane]*semaphore.Weighted
	limiters map[lane]*rate.Limiter
}

// lane is a service or an operation in a region.
type lane struct{ name, region string }

func newPacer() *pacer {
	return &pacer{inFlight: semaphore.NewWeighted(maxInFlight), slots: map[lane]*semaphore.Weighted{}, limiters: map[lane]*rate.Limiter{}}
}

func (p *pacer) install(stack *middleware.Stack) error {
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("Pace", p.handle), "Retry", middleware.After)
}

func (p *pacer) handle(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (middleware.FinalizeOutput, middleware.Metadata, error) {
	op := operationOf(ctx)
	// Signing any other call may wait for STS, which must then not wait for a slot.
	if op.Service() == "sts" {
		return next.HandleFinalize(ctx, in)
	}
	slots, limiter := p.lanes(op, awsmiddleware.GetRegion(ctx))
	if err := limiter.Wait(ctx); err != nil {
		return middleware.FinalizeOutput{}, middleware.Metadata{}, err
	}
	for _, gate := range []*semaphore.Weighted{slots, p.inFlight} {
		if err := gate.Acquire(ctx, 1); err != nil {
			return middleware.FinalizeOutput{}, middleware.Metadata{}, err
		}
		defer gate.Release(1)
	}
	return next.HandleFinalize(ctx, in)
}

func (p *pacer) lanes(op Operation, region string) (*semaphore.Weighted, *rate.Limiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	service := lane{op.Service(), region}
	if p.slots[service] == nil {
		p.slots[service] = semaphore.NewWeighted(maxPerService)
	}
	name, allowed := budgetFor(op)
	shared := lane{name, region}
	if p.limiters[shared] == nil {
		p.limiters[shared] = rate.NewLimiter(allowed.perSecond, allowed.burst)
	}
	return p.slots[service], p.limiters[shared]
}
