package statehttp

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"os"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// ErrNoState means that a store says plainly that it holds no state.
var ErrNoState = errors.New("there is no state")

const credentialsFix = "set TF_HTTP_USERNAME and TF_HTTP_PASSWORD to credentials that may read it"

// Backend reads the state of an http backend, with the credentials of the environment.
func (c Client) Backend(ctx context.Context, u *url.URL) ([]byte, error) {
	return stateOf(c.Get(ctx, u, basic(u), tfstate.MaxSize))
}

// Download reads a state at any URL. The environment's credentials are sent only
// if the server asks for some, since a signed URL needs none and refuses them.
func (c Client) Download(ctx context.Context, u *url.URL) ([]byte, error) {
	reply, err := c.Get(ctx, u, "", tfstate.MaxSize)
	if reply.Status == http.StatusUnauthorized && basic(u) != "" {
		return c.Backend(ctx, u)
	}
	return stateOf(reply, err)
}

// basic is empty for a URL with a user of its own, which net/http sends.
func basic(u *url.URL) string {
	user := os.Getenv("TF_HTTP_USERNAME")
	if user == "" || u.User != nil {
		return ""
	}
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+os.Getenv("TF_HTTP_PASSWORD")))
}

// stateOf does not take 404 as no state, as Terraform does: GitLab answers so for a project that the user may not see.
func stateOf(reply Reply, err error) ([]byte, error) {
	switch {
	case err != nil:
		return nil, err
	case reply.Status == http.StatusNoContent:
		return nil, ErrNoState
	case reply.Status != http.StatusOK:
		return nil, reply.Fault(credentialsFix)
	}
	return reply.Body, nil
}
