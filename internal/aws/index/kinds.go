package index

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/aws/typeinfo"
)

// kind is a type whose key and import ID can be spelled from an ARN.
type kind struct {
	name, service string
	// pattern matches the ARN's resource part. Its group is the key; with none, the whole ARN is.
	pattern *regexp.Regexp
}

var kinds = sync.OnceValue(func() (all []kind) {
	for _, name := range typeinfo.Names() {
		if form := typeinfo.Of(name).ARN; form.Service != "" {
			all = append(all, kind{name, form.Service, regexp.MustCompile("^" + form.Resource + "$")})
		}
	}
	return all
})

// identify returns an item's type and key, or nothing if it cannot be sure of them.
func (c *collector) identify(it *item, parsed arn.ARN) cloud.Ref {
	for _, h := range c.held[strings.TrimSuffix(it.arn, ":*")] {
		// DocumentDB, Neptune and Aurora share RDS's ARNs and types, so there the state knows best.
		if isStackType(h.Type, it.stackType) || parsed.Service == "rds" && h.Type.Stack != "" {
			return h.Claims[0].Ref
		}
	}
	for _, k := range kinds() {
		if k.service != parsed.Service || it.stackType != "" && !isStackType(c.Types[k.name], it.stackType) {
			continue
		}
		if match := k.pattern.FindStringSubmatch(parsed.Resource); match != nil && fitsEngine(k.name, it) {
			return cloud.Ref{Type: k.name, Key: append(match, it.arn)[1]}
		}
	}
	return cloud.Ref{}
}

func isStackType(t *cloud.Type, name string) bool {
	return slices.Contains(strings.Fields(t.Stack), name)
}

// fitsEngine tells apart the types that share an ARN's form. Only Config says enough for that.
func fitsEngine(name string, it *item) bool {
	engine := it.fields.Get("engine").Text()
	isRDS := engine != "" && engine != "docdb" && engine != "neptune"
	switch name {
	case "aws_rds_cluster":
		return isRDS
	case "aws_rds_cluster_instance":
		return strings.HasPrefix(engine, "aurora")
	case "aws_db_instance":
		return isRDS && !strings.HasPrefix(engine, "aurora") && it.fields.Get("dBClusterIdentifier").Text() == ""
	}
	return true
}
