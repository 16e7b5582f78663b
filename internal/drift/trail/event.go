package trail

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/takeover/takeover/pkg/result"
)

// event is a write that succeeded.
type event struct {
	actor     result.Actor
	service   string
	resources []resource
}

// resource has a kind such as AWS::IAM::Role, which may be empty.
type resource struct{ kind, name string }

// listing is what LookupEvents says of an event beside its record.
type listing struct {
	name, source, user string
	time               time.Time
	readOnly           bool
	resources          []resource
}

// record has no field for a call's parameters or reply, which can hold secrets.
type record struct {
	ErrorCode, UserAgent string
	ReadOnly             flag
	FromConsole          flag `json:"sessionCredentialFromConsole"`
	UserIdentity         struct {
		Type, UserName, ARN, InvokedBy, AccountID string
		OnBehalfOf                                struct{ UserID string }
		SessionContext                            struct {
			SessionIssuer struct{ UserName string }
		}
	}
}

// flag is a boolean, which records spell with or without quotes.
type flag bool

func (f *flag) UnmarshalJSON(text []byte) error {
	*f = strings.Trim(string(text), `"`) == "true"
	return nil
}

var (
	// Lambda and CloudFront end a call's name with the version of their API.
	callName = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9]{0,100}?)(\d{4}_?\d\d_?\d\d(v\d+)?)?$`)
	// Not every record says whether it is a read.
	readCall       = regexp.MustCompile(`^(Describe|List|Get|Head|Lookup|BatchGet|Search|AssumeRole|Decrypt|Encrypt|GenerateDataKey)`)
	consoleAgent   = regexp.MustCompile(`^\[?(Mozilla/|S3Console|(console|signin)\.([\w-]+\.)?amazonaws\.com)`)
	terraformAgent = regexp.MustCompile(`(?i)(^|[ \[])(terraform|opentofu|terraform-provider-aws(cc)?)/`)
)

// parse is false for a read, a failed call, and a record too damaged to tell.
func parse(l listing, text string) (event, bool) {
	var r record
	name := callName.FindStringSubmatch(l.name)
	if name == nil || l.readOnly || readCall.MatchString(l.name) ||
		json.Unmarshal([]byte(text), &r) != nil || bool(r.ReadOnly) || r.ErrorCode != "" {
		return event{}, false
	}
	actor := r.actor(l.user)
	actor.Event, actor.Time = name[1], l.time.UTC().Truncate(time.Second)
	service, _, _ := strings.Cut(l.source, ".")
	return event{actor: actor, service: service, resources: l.resources}, true
}

func (r record) actor(listed string) result.Actor {
	id := r.UserIdentity
	a := result.Actor{Console: bool(r.FromConsole) || consoleAgent.MatchString(r.UserAgent)}
	switch id.Type {
	case "Root":
		a.User = "root"
	case "AssumedRole":
		a.Role = id.SessionContext.SessionIssuer.UserName
		if parts := strings.Split(id.ARN, "/"); len(parts) == 3 {
			a.Role, a.User = cmp.Or(a.Role, parts[1]), parts[2]
		}
	}
	a.User = cmp.Or(a.User, id.UserName, listed, id.OnBehalfOf.UserID, id.InvokedBy, id.AccountID, "unknown")
	// A person's request may name the console as its caller.
	byService := strings.Contains(id.InvokedBy, ".") && !consoleAgent.MatchString(id.InvokedBy) && !a.Console
	switch {
	case byService:
		a.Kind, a.User = result.ActorController, id.InvokedBy
	case id.Type == "AWSService", strings.HasPrefix(a.Role, "AWSServiceRoleFor"):
		a.Kind, a.Console = result.ActorController, false
	case terraformAgent.MatchString(r.UserAgent):
		a.Kind, a.Console = result.ActorTerraform, false
	case a.Console, id.Type == "IAMUser", id.Type == "Root", id.Type == "IdentityCenterUser", strings.HasPrefix(a.Role, "AWSReservedSSO_"):
		a.Kind = result.ActorPerson
	default:
		a.Kind = result.ActorProgram
	}
	return a
}
