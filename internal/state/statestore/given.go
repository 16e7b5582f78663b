package statestore

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/takeover/takeover/internal/state/statehttp"
	"github.com/takeover/takeover/internal/text/phrase"
)

// addLocation takes one --state value.
func (p *storeSet) addLocation(location string) {
	scheme, rest, isURL := strings.Cut(location, "://")
	name, key, _ := strings.Cut(rest, "/")
	switch {
	case location == "-":
		p.piped = true
	case !isURL:
		p.addFiles(location)
	case scheme == fromDisk:
		p.addFilesOrTree(rest)
	case scheme == fromS3 && CheckFrom(location) == nil:
		p.addDriftctlKey(name, key)
	case scheme == "http" || scheme == "https":
		p.addURL(location)
	case scheme != "s3":
		p.unread.gap(origin(location), phrase.New("state.unknown-scheme",
			"--state reads only paths, globs, and s3, http and https URLs"), "download the state, and pass the file")
	case name == "" || key == "" || strings.ContainsAny(name, "@:") || strings.Contains(key, "?"):
		p.unread.gap(origin(location), phrase.New("state.bad-s3-url", "--state needs a bucket and a key, and nothing else"),
			"write it as s3://BUCKET/KEY")
	default:
		b := p.bucket(name)
		b.given = append(b.given, key)
	}
}

func (p *storeSet) addURL(location string) {
	u, err := statehttp.Parse(location)
	if err != nil {
		p.unread.gap(phrase.New("state-flag", "--state"), phrase.New("state.bad-url", "a URL is %s", err),
			"correct it, and percent-encode any password in it")
		return
	}
	p.web.given = append(p.web.given, u)
}

// origin is the part of a URL that cannot hold a password or a signature.
func origin(location string) phrase.Phrase {
	parsed, err := url.Parse(location)
	if err != nil || strings.Contains(location, "@") && parsed.User == nil {
		return phrase.New("state-flag", "--state")
	}
	return phrase.New("given-state", "--state %s", parsed.Scheme+"://"+parsed.Host)
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `{`, `\{`)

// Buckets returns the S3 buckets that [Read] would contact. Each has globs for the
// keys that it would read, which is all of them where a backend keeps states.
func Buckets(options Options) map[string][]string {
	keys := map[string][]string{}
	for name, b := range newStoreSet(options).buckets {
		if len(b.claims) > 0 {
			keys[name] = []string{"**"}
			continue
		}
		keys[name] = b.globs
		for _, key := range b.given {
			if !isPattern(key) {
				key = escapeGlob.Replace(key)
			}
			keys[name] = append(keys[name], key)
		}
	}
	return keys
}

func (p *storeSet) addFiles(pattern string) {
	paths := []string{pattern}
	if _, err := os.Lstat(pattern); err != nil {
		paths, err = doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil || len(paths) == 0 {
			p.unread.gap(phrase.New("given-state", "--state %s", filepath.ToSlash(pattern)),
				phrase.New("state.no-file-matches", "no file matches"), "correct the path, which is relative to the working directory")
		}
	}
	p.disk.given = append(p.disk.given, paths...)
}
