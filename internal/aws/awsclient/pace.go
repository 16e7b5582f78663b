package awsclient

import (
	"context"
	"errors"
	"net"
	"sync"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/sync/semaphore"
)

const (
	// maxInFlight bounds the open connections of a run.
	maxInFlight = 256
	// maxPerService keeps one slow service in one region from taking them all.
	maxPerService = 64
)

// pacer holds calls to their service's budget. It acts on each attempt, and not
// on goroutines, so that a listing which waits for another holds no slot.
type pacer struct {
	inFlight *semaphore.Weighted
	mu       sync.Mutex
	slots    map[lane]*semaphore.Weighted
	buckets  map[lane]*bucket
}

func newPacer() *pacer {
	return &pacer{inFlight: semaphore.NewWeighted(maxInFlight), slots: map[lane]*semaphore.Weighted{}, buckets: map[lane]*bucket{}}
}

func (p *pacer) install(stack *middleware.Stack) error {
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("Pace", p.handle), "Retry", middleware.After)
}

func (p *pacer) handle(ctx context.Context, in middleware.FinalizeInput,
	next middleware.FinalizeHandler) (out middleware.FinalizeOutput, metadata middleware.Metadata, err error) {
	op := operationOf(ctx)
	// Signing any other call may wait for STS, which must then not wait for a slot.
	if op.Service() == "sts" {
		return next.HandleFinalize(ctx, in)
	}
	err = p.attempt(ctx, op, awsmiddleware.GetRegion(ctx), func() (err error) {
		out, metadata, err = next.HandleFinalize(ctx, in)
		return err
	})
	return out, metadata, err
}

// attempt runs send when the operation's budget allows, and learns from its outcome.
func (p *pacer) attempt(ctx context.Context, op Operation, region string, send func() error) error {
	slots, tokens := p.lanes(op, region)
	if err := tokens.take(ctx, func() error { return p.admit(ctx, slots) }); err != nil {
		return err
	}
	defer slots.Release(1)
	defer p.inFlight.Release(1)
	err := send()
	switch {
	case err == nil:
		tokens.answered()
	case uncounted(err):
		// So the calls to a dead endpoint fail one after another, with no wait between.
		tokens.refund()
	case throttled(err):
		tokens.throttled()
	case Status(err) != 0:
		tokens.answered()
	}
	return err
}

func (p *pacer) admit(ctx context.Context, slots *semaphore.Weighted) error {
	if err := slots.Acquire(ctx, 1); err != nil {
		return err
	}
	if err := p.inFlight.Acquire(ctx, 1); err != nil {
		slots.Release(1)
		return err
	}
	return nil
}

// uncounted reports whether a call found its endpoint hung, unresolvable or closed.
func uncounted(err error) bool {
	_, unresolved := errors.AsType[*net.DNSError](err)
	connection, ok := errors.AsType[*net.OpError](err)
	return unresolved || errors.Is(err, errHung) || ok && connection.Op == "dial"
}

func (p *pacer) lanes(op Operation, region string) (*semaphore.Weighted, *bucket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	service := lane{op.Service(), region}
	if p.slots[service] == nil {
		p.slots[service] = semaphore.NewWeighted(maxPerService)
	}
	shared, allowed := budgetFor(op, region)
	if p.buckets[shared] == nil {
		p.buckets[shared] = newBucket(allowed)
	}
	return p.slots[service], p.buckets[shared]
}
