package statestore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/takeover/takeover/internal/text/phrase"
)

// The schemes of driftctl's --from that are read.
const (
	fromDisk = "tfstate"
	fromS3   = "tfstate+s3"
)

// downloads says how to get a state out of each of driftctl's other sources.
var downloads = map[string]string{
	"tfstate+gs":      "gcloud storage cp",
	"tfstate+azurerm": "az storage blob download",
	"tfstate+http":    "curl",
	"tfstate+https":   "curl",
	"tfstate+tfcloud": "terraform state pull",
}

// IsFrom reports whether a location is written as for driftctl's --from.
func IsFrom(location string) bool {
	scheme, _, isURL := strings.Cut(location, "://")
	return isURL && (scheme == fromDisk || strings.HasPrefix(scheme, fromDisk+"+"))
}

// CheckFrom refuses a --from value that cannot be read. It never quotes the value, which could hold a password.
func CheckFrom(location string) error {
	scheme, rest, _ := strings.Cut(location, "://")
	name, key, _ := strings.Cut(rest, "/")
	_, query, _ := strings.Cut(key, "?")
	switch {
	case downloads[scheme] != "":
		return fmt.Errorf("%s:// sources are not read: save the state with %s, and pass --from tfstate://FILE", scheme, downloads[scheme])
	case scheme != fromDisk && scheme != fromS3 || rest == "":
		return errors.New("write the source as tfstate://PATH or tfstate+s3://BUCKET/KEY")
	case scheme == fromS3 && (name == "" || strings.ContainsAny(name, "@:*?") || strings.Contains(query, "=")):
		return errors.New("an S3 source takes one bucket and a key or pattern, and nothing else: write it as tfstate+s3://BUCKET/KEY")
	case scheme == fromS3 && !doublestar.ValidatePattern(key):
		return errors.New(`the key has an unclosed bracket or brace: close it, or put \ before it`)
	}
	return nil
}

// addFilesOrTree takes a directory as the *.tfstate files anywhere below it, but for Terraform's caches.
func (p *storeSet) addFilesOrTree(path string) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		before := len(p.disk.given)
		p.addFiles(path)
		p.skipCaches(before, path)
		return
	}
	names, err := doublestar.Glob(os.DirFS(path), "**/*.tfstate", doublestar.WithFilesOnly(), doublestar.WithNoFollow(),
		doublestar.WithFailOnIOErrors())
	switch scope := phrase.New("given-state", "--state %s", filepath.ToSlash(path)); {
	case err != nil:
		p.unread.gap(scope, phrase.New("state.unsearchable", "cannot be searched for states: %s", err), "make it readable to this user")
	case len(names) == 0:
		p.unread.gap(scope, phrase.New("state.none-in-directory", "the directory holds no *.tfstate file"),
			"correct the path, which is relative to the working directory")
	}
	before := len(p.disk.given)
	for _, name := range names {
		p.disk.given = append(p.disk.given, filepath.Join(path, name))
	}
	p.skipCaches(before, path)
}

// skipCaches drops what a pattern found in .terraform, whose terraform.tfstate is no state, unless it asked for that.
func (p *storeSet) skipCaches(first int, pattern string) {
	inCache := func(path string) bool { return strings.Contains("/"+filepath.ToSlash(path)+"/", "/.terraform/") }
	kept := p.disk.given[:first]
	for _, path := range p.disk.given[first:] {
		if inCache(pattern) || !inCache(path) {
			kept = append(kept, path)
		}
	}
	p.disk.given = kept
}

// addDriftctlKey takes a key that ends in a slash as every object below it.
func (p *storeSet) addDriftctlKey(name, key string) {
	if key == "" || strings.HasSuffix(key, "/") {
		key += "**"
	}
	if b := p.bucket(name); strings.ContainsAny(key, `*?[{\`) {
		b.globs = append(b.globs, key)
	} else {
		b.given = append(b.given, key)
	}
}
