package modules

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

var (
	registry = regexp.MustCompile(`^(?:[\w.-]+\.[\w:-]+/)?[\w-]+/[\w-]+/[a-z0-9]+(?://.*)?$`)
	git      = regexp.MustCompile(`^(?:git::|git@|github\.com/|bitbucket\.org/)|\.git(?:$|//)`)
	fixedRef = regexp.MustCompile(`^[0-9a-f]{7,64}$|(?:^|[/_-])v?\d+\.\d+\.\d+`)
	branch   = regexp.MustCompile(`^(?:main|master|develop|development|dev|trunk|HEAD|(?:feature|feat|fix|bugfix|hotfix|refs/heads)/.+)$`)
	userinfo = regexp.MustCompile(`^((?:\w+::)?(?:[\w+]+://)?)(.*)@`)
)

// pin says how firmly a call is pinned, and takes out of its source the user and every parameter that could be a credential.
func pin(call *result.ModuleCall) {
	if call.Module != "" {
		call.Pin = result.PinLocal
		if filepath.IsAbs(call.Source) {
			call.Source = ""
		}
		return
	}
	address, query, _ := strings.Cut(call.Source, "?")
	if before, _, _ := strings.Cut(query, "="); strings.Contains(before, "@") { // The question mark was in a password.
		address, query, _ = strings.Cut("https://"+query[strings.LastIndex(before, "@")+1:], "?")
	}
	isGit := git.MatchString(address)
	if match := userinfo.FindStringSubmatch(address); match != nil && match[2] != "git" {
		address = match[1] + address[len(match[0]):]
	}
	query, subdir, late := strings.Cut(query, "//")
	values, _ := url.ParseQuery(query) // What it cannot parse is left out.
	ref := values.Get("ref")
	if late && ref != "" && len(values) == 1 {
		address += "//" + subdir
	}
	call.Source = address
	if ref != "" {
		call.Source += "?ref=" + ref
	}
	switch {
	case strings.HasPrefix(address, "tfr://"):
		call.Version = values.Get("version")
		call.Pin = versionPin(call.Version)
	case isGit && ref == "":
		call.Pin = result.PinNone
	case isGit && branch.MatchString(ref):
		call.Pin = result.PinBranch
	case isGit && fixedRef.MatchString(ref):
		call.Pin = result.PinExact
	case !isGit && registry.MatchString(address):
		call.Pin = versionPin(call.Version)
	default:
		call.Pin = result.PinUnknown
	}
}

func versionPin(constraints string) result.Pin {
	if strings.TrimSpace(constraints) == "" {
		return result.PinNone
	}
	pin := result.PinOpen
	for constraint := range strings.SplitSeq(constraints, ",") {
		switch first := (strings.TrimSpace(constraint) + "!")[0]; first {
		case '(':
			return result.PinUnknown
		case '<', '~':
			pin = result.PinRange
		case '>', '!':
		default:
			return result.PinExact
		}
	}
	return pin
}

// subdirectory returns the part of a source's repository that it names.
func subdirectory(source string) string {
	address, _, _ := strings.Cut(source, "?")
	address = strings.Replace(address, "://", ":", 1)
	if _, subdir, found := strings.Cut(address, "//"); found {
		return strings.Trim(subdir, "/")
	}
	if parts := strings.SplitN(address, "/", 4); len(parts) == 4 && parts[0] == "github.com" {
		return strings.Trim(parts[3], "/")
	}
	return ""
}
