package organization_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/aws/awstest"
	"github.com/takeover/takeover/internal/aws/organization"
)

func TestEveryPageIsReadAndOnlyActiveAccountsCount(t *testing.T) {
	ids, fault := organization.Accounts(t.Context(), awstest.Session(t, organization.Operations,
		func(w http.ResponseWriter, r *http.Request) {
			switch body, _ := io.ReadAll(r.Body); {
			case strings.Contains(string(body), "empty"):
				fmt.Fprint(w, `{"Accounts": [], "NextToken": "last"}`)
			case strings.Contains(string(body), "last"):
				fmt.Fprint(w, `{"Accounts": [{"Id": "111111111111", "Status": "ACTIVE"}, {"Id": "444444444444", "Status": "SUSPENDED"}]}`)
			default:
				fmt.Fprint(w, `{"Accounts": [{"Id": "222222222222", "State": "ACTIVE"}, {"Id": "333333333333", "State": "CLOSED"}], "NextToken": "empty"}`)
			}
		}))
	if want := []string{"111111111111", "222222222222"}; fault != nil || !slices.Equal(ids, want) {
		t.Errorf("got %v and %v, want %v", ids, fault, want)
	}
}

func TestARefusalNamesTheWayOut(t *testing.T) {
	for code, want := range map[string]string{"AccessDeniedException": "allow organizations:ListAccounts",
		"AWSOrganizationsNotInUseException": "--accounts"} {
		_, fault := organization.Accounts(t.Context(), awstest.Session(t, organization.Operations,
			func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(http.StatusBadRequest)
				fmt.Fprintf(w, `{"__type": %q}`, code)
			}))
		if fault == nil || !strings.Contains(fault.Fix, want) {
			t.Errorf("%s: got %v, want a fix with %q", code, fault, want)
		}
	}
}

func TestAnEmptyListIsAFault(t *testing.T) {
	empty := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"Accounts": []}`) }
	if _, fault := organization.Accounts(t.Context(), awstest.Session(t, organization.Operations, empty)); fault == nil {
		t.Error("an empty list passed as the whole organization")
	}
}
