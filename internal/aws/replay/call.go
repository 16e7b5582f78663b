package replay

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"
	"github.com/tidwall/gjson"
)

// protocol is how a service encodes requests and replies.
type protocol int

const (
	// anyJSON is both AWS JSON and REST JSON, which replies do not tell apart.
	anyJSON protocol = iota
	query
	ec2Query
	restXML
	rpcCBOR
)

// restXMLServices must be named, since a GET shows no protocol. AWS gives new services JSON or CBOR.
var restXMLServices = []string{"cloudfront", "route53", "s3", "s3control"}

var pageTokens = regexp.MustCompile(`(?i)^((next|continuation|pagination|nextpage|page)-?token|(next|key-)?marker|exclusivestart\w+|position)$`)

// call is what a request asks for.
type call struct {
	operation
	region     string
	protocol   protocol
	parameters url.Values
	// pageToken names the parameter that asks for a later page, if there is one.
	pageToken string
}

func readCall(request *http.Request) (*call, error) {
	var body []byte
	if request.Body != nil {
		defer request.Body.Close()
		var err error
		if body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	ctx := request.Context()
	service := strings.ToLower(strings.ReplaceAll(middleware.GetServiceID(ctx), " ", ""))
	c := &call{operation: operation{service, middleware.GetOperationName(ctx)}, region: awsmiddleware.GetRegion(ctx),
		parameters: request.URL.Query()}
	if c.name == "" {
		return nil, errors.New("only requests of the AWS SDK can be replayed")
	}
	c.protocol = protocolOf(service, request.Header)
	if err := c.addBody(body); err != nil {
		return nil, fmt.Errorf("the request to %s: %w", c.operation, err)
	}
	c.parameters.Set("path", request.URL.Path)
	if service == "s3" {
		c.addObject(request.URL)
	}
	for _, name := range slices.Sorted(maps.Keys(c.parameters)) {
		if pageTokens.MatchString(name) && c.parameters.Get(name) != "" {
			c.pageToken = name
		}
	}
	return c, nil
}

func protocolOf(service string, header http.Header) protocol {
	switch {
	case header.Get(protocolHeader) == cborProtocol:
		return rpcCBOR
	case service == "ec2":
		return ec2Query
	case slices.Contains(restXMLServices, service):
		return restXML
	case strings.HasPrefix(header.Get("Content-Type"), "application/x-www-form-urlencoded"):
		return query
	}
	return anyJSON
}

func (c *call) addBody(body []byte) error {
	switch {
	case len(body) == 0:
	case c.protocol == query, c.protocol == ec2Query:
		form, err := url.ParseQuery(string(body))
		maps.Copy(c.parameters, form)
		return err
	case c.protocol == anyJSON:
		c.addJSON("", gjson.ParseBytes(body))
	case c.protocol == rpcCBOR:
		return c.addCBOR(body)
	}
	return nil
}

func (c *call) addJSON(name string, value gjson.Result) {
	switch {
	case value.IsObject():
		for key, member := range value.Map() {
			c.addJSON(below(name, key), member)
		}
	case value.IsArray():
		for i, element := range value.Array() {
			c.addJSON(below(name, strconv.Itoa(i)), element)
		}
	default:
		c.parameters.Add(name, value.String())
	}
}

func below(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

// addObject finds the bucket in the host, or in the path as for a name with dots.
func (c *call) addObject(address *url.URL) {
	key := strings.TrimPrefix(address.Path, "/")
	bucket, _, inHost := strings.Cut(address.Host, ".s3.")
	if !inHost {
		bucket, key, _ = strings.Cut(key, "/")
	}
	c.parameters.Set("Bucket", bucket)
	c.parameters.Set("Key", key)
}
