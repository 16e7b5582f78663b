// Package manual reads the docs' examples, and holds the tests that keep the
// docs and the architecture true. The program does not link it.
package manual
