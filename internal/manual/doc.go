// Package manual holds the tests that keep the docs and the architecture true.
// Run them with -update to rewrite the generated pages.
package manual
