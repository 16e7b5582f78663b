package awsclient

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
)

var errHung = errors.New("the endpoint does not answer")

// patience is how many timeouts one call may take at a host that answers others.
const patience = 8

func newHTTPClient() *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().
		WithDialerOptions(func(d *net.Dialer) { d.Timeout = 5 * time.Second }).
		WithTransportOptions(func(t *http.Transport) { t.MaxIdleConns, t.MaxIdleConnsPerHost = maxInFlight, maxInFlight })
}

type transportClient struct{ http.RoundTripper }

func (c transportClient) Do(request *http.Request) (*http.Response, error) {
	return c.RoundTrip(request)
}

// watchdog tells a hung endpoint from a busy one: a call is given up when its
// host has sent nothing, on any connection, for the whole timeout.
type watchdog struct {
	next    aws.HTTPClient
	timeout time.Duration
	heard   sync.Map // host → *heartbeat
	hung    sync.Map // endpoint → struct{}
}

// endpoint includes the service and region, since a proxy serves many at one host.
type endpoint struct{ host, service, region string }

type heartbeat struct{ last atomic.Pointer[time.Time] }

func (h *heartbeat) beat() { h.last.Store(new(time.Now())) }

func (h *heartbeat) silence(since time.Time) time.Duration {
	if last := h.last.Load(); last != nil && last.After(since) {
		since = *last
	}
	return time.Since(since)
}

func watch(next aws.HTTPClient, timeout time.Duration) *watchdog {
	return &watchdog{next: next, timeout: timeout}
}

func (w *watchdog) Do(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	target := endpoint{request.URL.Host, operationOf(ctx).Service(), awsmiddleware.GetRegion(ctx)}
	if _, ok := w.hung.Load(target); ok {
		return nil, errHung
	}
	shared, _ := w.heard.LoadOrStore(target.host, &heartbeat{})
	host, _ := shared.(*heartbeat)
	call := &watchedCall{host: host}
	call.ctx, call.cancel = context.WithCancelCause(ctx)
	go w.guard(call, target)

	response, err := w.next.Do(request.WithContext(call.ctx))
	if err != nil {
		defer call.cancel(nil)
		return nil, call.explain(err)
	}
	call.beat()
	call.body, response.Body = response.Body, call
	return response, nil
}

func (w *watchdog) guard(call *watchedCall, target endpoint) {
	start := time.Now()
	ticker := time.NewTicker(max(w.timeout/10, time.Millisecond))
	defer ticker.Stop()
	for {
		select {
		case <-call.ctx.Done():
			return
		case <-ticker.C:
			_, known := w.hung.Load(target)
			unanswered := call.own.last.Load() == nil
			if known && unanswered || call.host.silence(start) >= w.timeout || call.own.silence(start) >= patience*w.timeout {
				// Later calls fail at once, so that a hung endpoint costs one timeout.
				w.hung.Store(target, struct{}{})
				call.cancel(errHung)
			}
		}
	}
}

// watchedCall is a call in flight, and then the body of its reply.
type watchedCall struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	host   *heartbeat
	own    heartbeat
	body   io.ReadCloser
}

func (c *watchedCall) beat() {
	c.host.beat()
	c.own.beat()
}

func (c *watchedCall) explain(err error) error {
	if errors.Is(context.Cause(c.ctx), errHung) {
		return errHung
	}
	return err
}

func (c *watchedCall) Read(p []byte) (int, error) {
	n, err := c.body.Read(p)
	if n > 0 {
		c.beat()
	}
	if err != nil {
		err = c.explain(err)
		c.cancel(nil)
	}
	return n, err
}

func (c *watchedCall) Close() error {
	defer c.cancel(nil)
	return c.body.Close()
}
