package awsclient

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"reflect"
	"regexp"
	"sync"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"

	"github.com/takeover/takeover/internal/text/phrase"
)

var errRepeatedToken = phrase.New("aws.repeated-token", "the reply repeats a page token")

// cursorField matches the parameters with which the services' requests ask for a later page.
var cursorField = regexp.MustCompile(
	`^((Next|NextPage|Page|Pagination|Continuation)Token|\w*Marker|Position|StartRecord\w+|ExclusiveStart\w+)$`)

// pageCounter ends a listing whose page tokens repeat or form a cycle. A listing asks for each page once,
// so no later page may be asked for more often than the first. That holds for equal listings side by side too.
type pageCounter struct {
	mu       sync.Mutex
	received map[page]int
}

// page is a request, as a hash of all but its cursor, and the cursor, which is empty for a first page.
type page struct {
	listing [sha256.Size]byte
	cursor  string
}

func newPageCounter() *pageCounter { return &pageCounter{received: map[page]int{}} }

func (c *pageCounter) install(stack *middleware.Stack) error {
	return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("PageCounter", c.handle), middleware.After)
}

func (c *pageCounter) handle(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
	middleware.InitializeOutput, middleware.Metadata, error,
) {
	asked, paged := pageOf(ctx, reflect.Indirect(reflect.ValueOf(in.Parameters)))
	if !paged {
		return next.HandleInitialize(ctx, in)
	}
	c.mu.Lock()
	repeated := asked.cursor != "" && c.received[asked] >= max(c.received[page{listing: asked.listing}], 1)
	c.mu.Unlock()
	if repeated {
		return middleware.InitializeOutput{}, middleware.Metadata{}, errRepeatedToken
	}
	out, metadata, err := next.HandleInitialize(ctx, in)
	if err == nil { // A page that failed may be asked for again.
		c.mu.Lock()
		c.received[asked]++
		c.mu.Unlock()
	}
	return out, metadata, err
}

// pageOf returns the page that an operation's input asks for, and false if the operation has no pages.
func pageOf(ctx context.Context, input reflect.Value) (asked page, paged bool) {
	if input.Kind() != reflect.Struct {
		return asked, false
	}
	listing := reflect.New(input.Type()).Elem()
	listing.Set(input)
	for field, value := range listing.Fields() {
		if !cursorField.MatchString(field.Name) {
			continue
		}
		if text := reflect.Indirect(value); text.Kind() == reflect.String && text.Len() > 0 {
			asked.cursor += field.Name + "=" + text.String() + "\x00"
		}
		paged = true
		value.SetZero()
	}
	parameters, err := json.Marshal(listing.Interface())
	asked.listing = sha256.Sum256(append(parameters, string(operationOf(ctx))+" "+awsmiddleware.GetRegion(ctx)...))
	return asked, paged && err == nil
}
