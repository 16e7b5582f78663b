// Package replay answers the AWS SDK's requests from files, with no network.
//
// A reply is the file SERVICE/[REGION/]OPERATION[.LABEL].http. SERVICE is the SDK's
// service ID in lower case without spaces, such as ec2 or cloudwatchlogs. Without
// a REGION the file answers in all of them, and the LABEL only keeps names apart.
// The file is an HTTP response, after any comments and conditions:
//
//	# The second page of roles.
//	When Filter.member.1=Role
//	When Marker=page-2
//	HTTP/1.1 200 OK
//	Content-Type: text/xml
//
//	<GetAccountAuthorizationDetailsResponse>…
//
// A condition names a parameter as it is sent: in the form, in the URL's query, or
// in a JSON or CBOR body, where dots lead into maps and lists (clusters.0). There
// is also "path" for the URL's path, and for S3 "Bucket" and "Key". Of the files
// that fit, the one with the most conditions answers, a region counting as one.
// A request for a later page fits only a file that names its token.
//
// For a service that speaks CBOR the body is written as JSON, with a time as
// {"$time": SECONDS}.
//
// A request that no file fits is answered as by an account with nothing of that kind.
package replay

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strconv"
)

// Options say how to read the files.
type Options struct {
	// Fill, if set, rewrites each file before it is parsed, as to replace placeholders.
	Fill func([]byte) ([]byte, error)
}

// Transport is an http.RoundTripper for the SDK's clients. It is safe for concurrent use.
type Transport struct {
	recordings map[operation][]*recording
}

// operation is a call in any region.
type operation struct{ service, name string }

func (o operation) String() string { return o.service + "/" + o.name }

// Load reads every .http file of a tree.
func Load(files fs.FS, options Options) (*Transport, error) {
	t := &Transport{recordings: map[operation][]*recording{}}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".http" {
			return err
		}
		r, err := readRecording(files, name, options)
		if err != nil {
			return fmt.Errorf("reading the reply %s: %w", name, err)
		}
		t.recordings[r.operation] = append(t.recordings[r.operation], r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Unused returns the files that have answered no request, which shows a misspelled name or condition.
func (t *Transport) Unused() []string {
	var names []string
	for _, recordings := range t.recordings {
		for _, r := range recordings {
			if !r.used.Load() {
				names = append(names, r.file)
			}
		}
	}
	slices.Sort(names)
	return names
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	c, err := readCall(request)
	if err != nil {
		return nil, err
	}
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	answer, err := t.answer(c)
	if err != nil {
		return nil, err
	}
	if c.protocol == rpcCBOR {
		if answer, err = answer.inCBOR(); err != nil {
			return nil, fmt.Errorf("the reply to %s: %w", c.operation, err)
		}
	}
	return answer.response(request), nil
}

func (t *Transport) answer(c *call) (reply, error) {
	fitting := slices.DeleteFunc(slices.Clone(t.recordings[c.operation]), func(r *recording) bool { return !r.fits(c) })
	slices.SortStableFunc(fitting, func(a, b *recording) int { return b.specificity() - a.specificity() })
	switch {
	case len(fitting) > 1 && fitting[0].specificity() == fitting[1].specificity():
		return reply{}, fmt.Errorf("%s and %s fit one request equally: give one another condition", fitting[0].file, fitting[1].file)
	case len(fitting) > 0:
		fitting[0].used.Store(true)
		return fitting[0].reply, nil
	case c.pageToken != "":
		// An empty page would pass for the end of the listing.
		return reply{}, fmt.Errorf("no reply to %s has the condition %s=%s", c.operation, c.pageToken, c.parameters.Get(c.pageToken))
	}
	return nothing(c), nil
}

// reply is a response that can be sent many times.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r reply) response(request *http.Request) *http.Response {
	header, body := r.header.Clone(), r.body
	header.Set("Content-Length", strconv.Itoa(len(body)))
	if request.Method == http.MethodHead {
		body = nil
	}
	return &http.Response{
		Status: fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)), StatusCode: r.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: header, ContentLength: int64(len(r.body)), Body: io.NopCloser(bytes.NewReader(body)), Request: request,
	}
}
