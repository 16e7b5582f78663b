//go:build e2e

package tfrun

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The state names a provider, which init would fetch if it could.
const stateWithProvider = `{"version": 4, "terraform_version": "1.5.0", "serial": 7, "lineage": "pulled", "resources": [{"mode": "managed", "type": "aws_vpc", "name": "a",
	"provider": "provider[\"registry.terraform.io/hashicorp/aws\"]", "instances": [{"attributes": {"id": "vpc-1"}}]}]}`

func TestPullOnlyReadsConsul(t *testing.T) {
	program, err := Find("")
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("%s %s", r.Method, r.URL)
		}
		w.Header().Set("X-Consul-Index", "1")
		w.Header().Set("X-Consul-LastContact", "0")
		if r.URL.Query().Has("keys") {
			fmt.Fprint(w, `["app-env:prod"]`)
			return
		}
		_ = json.NewEncoder(w).Encode([]struct{ Value []byte }{{[]byte(stateWithProvider)}})
	}))
	defer server.Close()
	code := fmt.Sprintf("terraform {\nbackend \"consul\" {\naddress = %q\npath = \"app\"\nlock = false\n}\n}\n", server.Listener.Addr())
	var read []string
	err = Pull(t.Context(), program, []byte(code), func(got Pulled) {
		if read = append(read, got.Workspace); got.Err != nil || !strings.Contains(string(got.State), "vpc-1") {
			t.Errorf("%s was not read: %v", got.Workspace, got.Err)
		}
	})
	if err != nil || strings.Join(read, " ") != "default prod" {
		t.Errorf("read %v: %v", read, err)
	}
}
