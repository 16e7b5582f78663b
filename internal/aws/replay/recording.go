package replay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

// recording is one file: a reply, and the requests that it answers.
type recording struct {
	file string
	operation
	// region is empty for all of them.
	region     string
	conditions []condition
	reply
	used atomic.Bool
}

type condition struct{ parameter, value string }

func readRecording(files fs.FS, name string, options Options) (*recording, error) {
	parts := strings.Split(name, "/")
	if len(parts) != 2 && len(parts) != 3 {
		return nil, errors.New("its path must be SERVICE/[REGION/]OPERATION[.LABEL].http")
	}
	called, _, _ := strings.Cut(parts[len(parts)-1], ".")
	r := &recording{file: name, operation: operation{parts[0], called}}
	if len(parts) == 3 {
		r.region = parts[1]
	}
	text, err := fs.ReadFile(files, name)
	if err == nil && options.Fill != nil {
		text, err = options.Fill(text)
	}
	if err != nil {
		return nil, err
	}
	return r, r.parse(text)
}

func (r *recording) parse(text []byte) error {
	for number := 1; !bytes.HasPrefix(text, []byte("HTTP/")); number++ {
		if len(text) == 0 {
			return errors.New(`it has no status line, such as "HTTP/1.1 200 OK"`)
		}
		var first []byte
		first, text, _ = bytes.Cut(text, []byte("\n"))
		line := strings.TrimSpace(string(first))
		if line == "" || line[0] == '#' {
			continue
		}
		rest, isCondition := strings.CutPrefix(line, "When ")
		parameter, value, hasValue := strings.Cut(rest, "=")
		if !isCondition || !hasValue {
			return fmt.Errorf(`line %d is not a comment, "When NAME=VALUE" or a status line`, number)
		}
		r.conditions = append(r.conditions, condition{parameter, value})
	}
	// A reply without a body need not end in a blank line.
	rest := bufio.NewReader(io.MultiReader(bytes.NewReader(text), strings.NewReader(endOfHeaders(text))))
	response, err := http.ReadResponse(rest, nil)
	if err != nil {
		return errors.New("its status line or headers are not HTTP's; a blank line must come before the body")
	}
	defer response.Body.Close()
	// The body is the rest of the file, so that an edit cannot leave a Content-Length stale.
	body, err := io.ReadAll(rest)
	r.reply = reply{response.StatusCode, response.Header, body}
	return err
}

func endOfHeaders(text []byte) string {
	switch {
	case bytes.Contains(text, []byte("\n\n")), bytes.Contains(text, []byte("\n\r\n")):
		return ""
	case bytes.HasSuffix(text, []byte("\n")):
		return "\n"
	}
	return "\n\n"
}

func (r *recording) fits(c *call) bool {
	namesToken := c.pageToken == ""
	for _, want := range r.conditions {
		if !slices.Contains(c.parameters[want.parameter], want.value) {
			return false
		}
		namesToken = namesToken || want.parameter == c.pageToken
	}
	return namesToken && (r.region == "" || r.region == c.region)
}

func (r *recording) specificity() int {
	if r.region != "" {
		return len(r.conditions) + 1
	}
	return len(r.conditions)
}
