// Package statehttp reads states over HTTP. It sends nothing but GET, keeps
// credentials to the host that they are for, and quotes no URL or reply in an error.
package statehttp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/textfile"
)

const (
	defaultTimeout = 15 * time.Second
	maxRedirects   = 5
	// Throttling is temporary, so it gets more attempts than a server's failure.
	throttledAttempts, failedAttempts = 10, 3
	firstDelay, longestDelay          = 100 * time.Millisecond, 30 * time.Second
)

var (
	errSilent    = errors.New("silent")
	errRedirects = phrase.New("http.redirects", "the server redirects too often, or from https to http")
)

// Client makes requests. Its zero value uses the network.
type Client struct {
	// Transport replaces the network, if it is set.
	Transport http.RoundTripper
	// Timeout is how long a server may stay silent.
	Timeout time.Duration
}

// Reply is a server's last answer. Only one with status 200 has a body.
type Reply struct {
	Status int
	Body   []byte
}

// Fault describes a status other than 200. denied is the fix to give if access was refused.
func (r Reply) Fault(denied string) *cloud.Fault {
	status := phrase.New("http.status", " (HTTP %d)", r.Status)
	switch r.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return &cloud.Fault{Class: cloud.Denied, Reason: phrase.New("http.denied", "access denied%s", status), Fix: denied}
	case http.StatusNotFound:
		return &cloud.Fault{
			Class:  cloud.Denied,
			Reason: phrase.New("http.not-found", "not found, or not permitted%s", status),
			Fix:    "check the name, and " + denied,
		}
	case http.StatusTooManyRequests:
		return &cloud.Fault{
			Class:  cloud.Throttled,
			Reason: phrase.New("http.throttled", "still throttled after retries%s", status),
			Fix:    "run again later",
		}
	}
	return &cloud.Fault{
		Class:  cloud.Failed,
		Reason: phrase.New("http.failed", "the server failed%s", status),
		Fix:    "run again; if it persists, check the server",
	}
}

// Get reads at most limit bytes. The error is a *cloud.Fault or a *textfile.TooLargeError.
func (c Client) Get(ctx context.Context, u *url.URL, authorization string, limit int64) (Reply, error) {
	for attempt := 1; ; attempt++ {
		reply, header, err := c.once(ctx, u, authorization, limit)
		again := reply.Status == http.StatusTooManyRequests && attempt < throttledAttempts ||
			reply.Status >= http.StatusInternalServerError && attempt < failedAttempts
		if err != nil || !again {
			return reply, err
		}
		select {
		case <-time.After(delay(header, attempt)):
		case <-ctx.Done():
			return reply, nil
		}
	}
}

// delay honours the standard header and HCP Terraform's, which has fractions of a second.
func delay(header http.Header, attempt int) time.Duration {
	asked, err := strconv.ParseFloat(cmp.Or(header.Get("Retry-After"), header.Get("X-Ratelimit-Reset")), 64)
	if err != nil || !(asked > 0) {
		asked = 0
	}
	return min(max(time.Duration(min(asked, longestDelay.Seconds())*float64(time.Second)), firstDelay<<(attempt-1)), longestDelay)
}

func (c Client) once(ctx context.Context, u *url.URL, authorization string, limit int64) (Reply, http.Header, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := cmp.Or(max(c.Timeout, 0), defaultTimeout)
	silence := time.AfterFunc(timeout, func() { cancel(errSilent) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return Reply{}, nil, explain(ctx, err)
	}
	request.Header.Set("User-Agent", "takeover")
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	response, err := (&http.Client{Transport: c.Transport, CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		return Reply{}, nil, explain(ctx, err)
	}
	defer response.Body.Close()
	reply := Reply{Status: response.StatusCode}
	if reply.Status == http.StatusOK {
		reply.Body, err = textfile.ReadAll(progressReader{response.Body, func() { silence.Reset(timeout) }}, response.ContentLength, limit)
		if _, tooLarge := errors.AsType[*textfile.TooLargeError](err); err != nil && !tooLarge {
			err = explain(ctx, err)
		}
	}
	return reply, response.Header, err
}

// checkRedirect is stricter than net/http, which sends credentials on to subdomains and other ports.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errRedirects
	}
	next.Header.Del("Referer")
	if !SameOrigin(via[0].URL, next.URL) {
		next.Header.Del("Authorization")
	}
	return nil
}

type progressReader struct {
	io.Reader
	onRead func()
}

func (h progressReader) Read(p []byte) (int, error) {
	h.onRead()
	return h.Reader.Read(p)
}

func explain(ctx context.Context, err error) *cloud.Fault {
	fault := &cloud.Fault{
		Class:  cloud.Unreachable,
		Reason: phrase.New("http.connection", "the connection to the server failed"),
		Fix:    "check the address, the network and the proxy",
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		fault.Reason, fault.Fix = phrase.New("http.silent", "the server does not answer"),
			"check the network and the proxy, or raise --timeout"
	case errors.Is(err, errRedirects):
		fault.Reason = errRedirects
	case untrusted:
		fault.Reason, fault.Fix = phrase.New("http.untrusted", "the server's certificate is not trusted"),
			"add its authority to this machine's trust store, or name it in SSL_CERT_FILE"
	case unresolved:
		fault.Reason = phrase.New("http.unresolved", "the server's name does not resolve")
	}
	return fault
}
