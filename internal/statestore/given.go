package statestore

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// addLocation takes one --state value.
func (p *plan) addLocation(location string) {
	scheme, rest, isURL := strings.Cut(location, "://")
	name, key, _ := strings.Cut(rest, "/")
	switch {
	case !isURL:
		p.addFiles(location)
	case scheme != "s3":
		p.unread.gap(origin(location), "--state reads only paths, globs and s3:// URLs", "download the state, and pass the file")
	case name == "" || key == "" || strings.ContainsAny(name, "@:") || strings.Contains(key, "?"):
		p.unread.gap(origin(location), "--state needs a bucket and a key, and nothing else", "write it as s3://BUCKET/KEY")
	default:
		b := p.bucket(name)
		b.given = append(b.given, key)
	}
}

// origin is the part of a URL that cannot hold a password or a signature.
func origin(location string) string {
	parsed, err := url.Parse(location)
	if err != nil || strings.Contains(location, "@") && parsed.User == nil {
		return "--state"
	}
	return "--state " + parsed.Scheme + "://" + parsed.Host
}

func (p *plan) addFiles(pattern string) {
	paths := []string{pattern}
	if _, err := os.Lstat(pattern); err != nil {
		paths, err = doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil || len(paths) == 0 {
			p.unread.gap("--state "+filepath.ToSlash(pattern), "no file matches", "correct the path, which is relative to the working directory")
		}
	}
	p.disk.given = append(p.disk.given, paths...)
}
