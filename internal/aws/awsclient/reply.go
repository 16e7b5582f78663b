package awsclient

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/takeover/takeover/internal/text/phrase"
)

var (
	errEmptyReply   = phrase.New("aws.empty-reply", "the reply is empty")
	errForeignReply = phrase.New("aws.undecodable", "the reply could not be decoded")
)

var (
	// anyBody holds the operations whose reply is a user's object, or has no body.
	anyBody = []Operation{"s3:GetObject", "s3:HeadBucket", "s3:HeadObject"}
	// optional holds the reads of a bucket's settings for which having none is a success.
	// An empty body is that answer only if it comes with a request ID, which a proxy's own reply lacks.
	optional = []Operation{"s3:GetBucketAccelerateConfiguration", "s3:GetBucketLogging", "s3:GetBucketNotificationConfiguration"}
	// restXML holds the services whose decoder takes any document, or none, for an empty result.
	restXML = []string{"cloudfront", "route53", "s3", "s3control"}
)

const (
	// replyHead is how much of a reply is looked at.
	replyHead = 1024
	// cborMap is the major type, in a value's first three bits, of a CBOR map.
	cborMap = 5
)

// checkReplies fails a successful reply that is not the service's, such as a proxy's empty body or
// its sign-in page. The SDK decodes many of those as a listing of nothing.
func checkReplies(stack *middleware.Stack) error {
	return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("ReplyCheck", checkReply), middleware.After)
}

func checkReply(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (
	middleware.DeserializeOutput, middleware.Metadata, error,
) {
	out, metadata, err := next.HandleDeserialize(ctx, in)
	op := operationOf(ctx)
	reply, received := out.RawResponse.(*smithyhttp.Response)
	if err != nil || !received || reply.StatusCode >= http.StatusMultipleChoices || slices.Contains(anyBody, op) {
		return out, metadata, err
	}
	body := bufio.NewReaderSize(reply.Body, replyHead)
	head, err := body.Peek(replyHead)
	reply.Body = struct {
		io.Reader
		io.Closer
	}{body, reply.Body}
	if err == nil || errors.Is(err, io.EOF) {
		request, _ := in.Request.(*smithyhttp.Request)
		err = checkHead(op, request.Header, head)
	}
	identified := reply.Header.Get("X-Amz-Request-Id") != "" || reply.Header.Get("X-Amzn-Requestid") != ""
	if errors.Is(err, errEmptyReply) && identified && slices.Contains(optional, op) {
		err = nil
	}
	return out, metadata, err
}

// checkHead returns an error unless a body starts as the operation's protocol does.
func checkHead(op Operation, request http.Header, head []byte) error {
	text, fits := bytes.TrimSpace(head), false
	switch {
	case len(text) == 0:
		return errEmptyReply
	case request.Get("Smithy-Protocol") == "rpc-v2-cbor":
		fits = head[0]>>5 == cborMap
	case op == "s3:GetBucketPolicy":
		fits = text[0] == '{'
	case slices.Contains(restXML, op.Service()):
		fits = isXML(head)
	default:
		fits = text[0] == '{' || isXML(head)
	}
	if !fits {
		return errForeignReply
	}
	return nil
}

// isXML reports whether a body starts an XML document that is neither a web page nor an error.
func isXML(head []byte) bool {
	decoder := xml.NewDecoder(bytes.NewReader(head))
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return false
		}
		if root, ok := token.(xml.StartElement); ok {
			isPage := strings.HasPrefix(http.DetectContentType([]byte("<"+root.Name.Local+">")), "text/html")
			return !isPage && root.Name.Local != "Error"
		}
	}
}
