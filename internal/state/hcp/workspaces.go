package hcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/text/phrase"
)

const pageSize, maxPages = 100, 200

// Workspace is one that the token can see.
type Workspace struct {
	Name string
	id   string
	// empty is set if the server says that there is no state, to a token that could read one.
	empty bool
}

// record is a workspace or a project, as JSON:API spells it.
type record struct {
	ID         string
	Attributes struct {
		Name        string
		Permissions struct {
			ReadState bool `json:"can-read-state-versions"`
		}
	}
	Relationships struct {
		Current struct{ Data json.RawMessage } `json:"current-state-version"`
	}
}

func (r record) workspace() Workspace {
	return Workspace{r.Attributes.Name, r.ID, r.Attributes.Permissions.ReadState && string(r.Relationships.Current.Data) == "null"}
}

// Workspaces returns those that the settings select. With an error, it returns those listed before it.
func (c *Client) Workspaces(ctx context.Context, settings tfconfig.HCP) ([]Workspace, error) {
	if settings.Name != "" {
		var reply struct{ Data record }
		if err := c.get(ctx, c.endpoint(nil, "organizations", settings.Organization, "workspaces", settings.Name), &reply); err != nil {
			return nil, err
		}
		if reply.Data.ID == "" {
			return nil, errNotAPI
		}
		reply.Data.Attributes.Name = settings.Name
		return []Workspace{reply.Data.workspace()}, nil
	}
	query := url.Values{}
	if settings.Prefix != "" {
		query.Set("search[name]", settings.Prefix)
	} else {
		query.Set("search[tags]", strings.Join(settings.Tags, ","))
	}
	for i, key := range settings.Tags {
		if value, ok := settings.TagValues[key]; ok {
			query.Set(fmt.Sprintf("filter[tagged][%d][key]", i), key)
			query.Set(fmt.Sprintf("filter[tagged][%d][value]", i), value)
		}
	}
	if settings.Project != "" {
		id, err := c.project(ctx, settings)
		if err != nil {
			return nil, err
		}
		query.Set("filter[project][id]", id)
	}
	records, err := c.list(ctx, settings.Organization, "workspaces", query)
	var workspaces []Workspace
	for _, r := range records {
		// The search matches anywhere in a name.
		if name := r.Attributes.Name; strings.HasPrefix(name, settings.Prefix) && name != settings.Prefix {
			workspaces = append(workspaces, r.workspace())
		}
	}
	return workspaces, err
}

func (c *Client) project(ctx context.Context, settings tfconfig.HCP) (string, error) {
	projects, err := c.list(ctx, settings.Organization, "projects", url.Values{"filter[names]": {settings.Project}})
	if err != nil {
		return "", err
	}
	for _, project := range projects {
		if strings.EqualFold(project.Attributes.Name, settings.Project) {
			return project.ID, nil
		}
	}
	return "", &cloud.Fault{
		Class:  cloud.Denied,
		Reason: phrase.New("hcp.no-project", "the backend's project is not found, or not permitted"),
		Fix:    "check its name, and use a token that may read it",
	}
}

func (c *Client) list(ctx context.Context, organization, kind string, query url.Values) (all []record, err error) {
	query.Set("page[size]", strconv.Itoa(pageSize))
	for page := 1; page <= maxPages; page++ {
		query.Set("page[number]", strconv.Itoa(page))
		var reply struct {
			Data []record
			Meta struct {
				Pagination struct {
					Next int `json:"next-page"`
				}
			}
		}
		if err := c.get(ctx, c.endpoint(query, "organizations", organization, kind), &reply); err != nil {
			return all, err
		}
		all = append(all, reply.Data...)
		switch next := reply.Meta.Pagination.Next; {
		case reply.Data == nil: // The API has an empty list where there is nothing.
			return all, errNotAPI
		case next == 0:
			return all, nil
		case next <= page:
			return all, &cloud.Fault{
				Class:  cloud.Failed,
				Reason: phrase.New("hcp.repeated-page", "the server repeats a page"),
				Fix:    "check any proxy, and run again",
			}
		}
	}
	return all, &cloud.Fault{
		Class:  cloud.Failed,
		Reason: phrase.New("hcp.page-limit", "only the first %d pages were listed", maxPages),
		Fix:    "pass any other state with --state",
	}
}
