//go:build !unix

package scratch

import "io/fs"

// isOwn is true on Windows, where each user has a temporary directory of their own.
func isOwn(fs.FileInfo) bool { return true }
