package awsclient

import (
	"context"
	"sync"
	"time"
)

const (
	// Eight answers make up for one refusal, so stray throttling costs little,
	// while a quota that is really spent brings the rate down within a few calls.
	slowDown = 0.7
	speedUp  = 1.05
)

// bucket is a token bucket whose rate follows AWS's replies. rate.Limiter would
// not do: it fixes each caller's time on arrival, and cannot take a token back.
type bucket struct {
	budget
	// turn is held by the one call that is next to be sent.
	turn chan struct{}
	// changed wakes that call when its wait may have shortened.
	changed chan struct{}

	mu     sync.Mutex
	tokens float64
	asOf   time.Time
	// share is the part of the budget in use, which is 1 until a call is throttled.
	share float64
}

func newBucket(allowed budget) *bucket {
	return &bucket{budget: allowed, turn: make(chan struct{}, 1), changed: make(chan struct{}, 1),
		tokens: allowed.burst, asOf: time.Now(), share: 1}
}

// take waits for a token, and then for admit. The token is spent only after
// that, or calls which admit held back would all leave at once.
func (b *bucket) take(ctx context.Context, admit func() error) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for wait := b.untilToken(); wait > 0; wait = b.untilToken() {
		select {
		case <-time.After(wait):
		case <-b.changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err := admit(); err != nil {
		return err
	}
	b.update(func() { b.tokens-- })
	return nil
}

func (b *bucket) untilToken() (wait time.Duration) {
	b.update(func() { wait = time.Duration((1 - b.tokens) / (b.perSecond * b.share) * float64(time.Second)) })
	return wait
}

// update refills the bucket, and then changes it.
func (b *bucket) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	b.tokens = min(b.tokens+now.Sub(b.asOf).Seconds()*b.perSecond*b.share, max(b.burst*b.share, 1))
	b.asOf = now
	change()
}

func (b *bucket) wake() {
	select {
	case b.changed <- struct{}{}:
	default:
	}
}

// refund gives back the token of a call that AWS did not count.
func (b *bucket) refund() {
	b.update(func() { b.tokens++ })
	b.wake()
}

func (b *bucket) throttled() {
	// It takes answers to recover, so the rate keeps a floor: a call a second, where the budget allows.
	floor := max(0.02, min(0.5, 1/b.perSecond))
	b.update(func() { b.share = max(b.share*slowDown, floor) })
}

func (b *bucket) answered() {
	b.update(func() { b.share = min(b.share*speedUp, 1) })
	b.wake()
}
