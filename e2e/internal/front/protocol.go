//go:build e2e

package front

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// Call is one request to AWS.
type Call struct {
	// Region and Service are those that the request was signed for.
	Region, Service string
	// Action is the operation, or the method and URI where the service is REST-style.
	Action string
}

// Name is "service:Action".
func (c Call) Name() string { return c.Service + ":" + c.Action }

// String is "region service:Action".
func (c Call) String() string { return c.Region + " " + c.Name() }

type request struct {
	*http.Request
	body      []byte
	accessKey string
	call      Call
	// query marks the form-encoded protocol of IAM, SNS, RDS and others.
	query bool
}

var credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/([^/]+)/`)

func parse(raw *http.Request) (request, error) {
	body, err := io.ReadAll(raw.Body)
	r := request{Request: raw, body: body, call: Call{Action: raw.Method + " " + raw.URL.RequestURI()}}
	if m := credentialScope.FindStringSubmatch(raw.Header.Get("Authorization")); m != nil {
		r.accessKey, r.call.Region, r.call.Service = m[1], m[2], m[3]
	}
	if target := raw.Header.Get("X-Amz-Target"); target != "" {
		r.call.Action = target[strings.LastIndex(target, ".")+1:]
	} else if _, operation, ok := strings.Cut(raw.URL.Path, "/operation/"); ok && r.isCBOR() {
		r.call.Action = operation
	} else if form, _ := url.ParseQuery(string(body)); form.Has("Action") {
		r.call.Action, r.query = form.Get("Action"), true
	}
	return r, err
}

func (r request) isCBOR() bool { return r.Header.Get("Smithy-Protocol") == "rpc-v2-cbor" }

// codes are the names of one error in each family of protocols.
type codes struct{ xml, ec2, json string }

func (r request) denied() reply {
	return r.failure(http.StatusForbidden, codes{"AccessDenied", "UnauthorizedOperation", "AccessDeniedException"})
}

func (r request) throttled() reply {
	if r.call.Service == "s3" {
		return r.failure(http.StatusServiceUnavailable, codes{xml: "SlowDown"})
	}
	return r.failure(http.StatusBadRequest, codes{"Throttling", "RequestLimitExceeded", "ThrottlingException"})
}

// failure words an error in the protocol of the call.
func (r request) failure(status int, code codes) reply {
	const detail = "<Error><Code>%s</Code><Message>refused by the front</Message></Error>"
	header := http.Header{"Content-Type": {"text/xml"}}
	var body string
	switch service := r.call.Service; {
	case r.isCBOR():
		header = http.Header{"Content-Type": {"application/cbor"}, "Smithy-Protocol": {"rpc-v2-cbor"}}
		// A map of one pair, whose texts are shorter than 24 bytes.
		body = "\xa1\x66__type" + string([]byte{0x60 + byte(len(code.json))}) + code.json
	case service == "ec2":
		body = "<Response><Errors>" + fmt.Sprintf(detail, code.ec2) + "</Errors></Response>"
	case service == "s3":
		body = fmt.Sprintf(detail, code.xml)
	case r.query, service == "route53", service == "cloudfront":
		body = "<ErrorResponse>" + fmt.Sprintf(detail, code.xml) + "</ErrorResponse>"
	default:
		header = http.Header{"Content-Type": {"application/json"}, "X-Amzn-Errortype": {code.json}}
		body = fmt.Sprintf(`{"__type":%q,"message":"refused by the front"}`, code.json)
	}
	return reply{status, header, []byte(body)}
}
