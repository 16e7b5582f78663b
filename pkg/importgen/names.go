package importgen

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/takeover/takeover/pkg/result"
)

const maxSlug = 60

// assignAddresses gives each row the plainest name that is its alone. Rows that
// want the same name all move on to a longer one, so that none wins by coming first.
func assignAddresses(rows []result.Resource, options Options) map[identity]string {
	taken := map[string]bool{}
	for _, address := range options.Taken {
		taken[address] = true
	}
	for _, entry := range options.Existing {
		address, _, _ := strings.Cut(entry.Address, "[")
		taken[address] = true
	}
	addresses := map[identity]string{}
	for round := 0; len(rows) > 0; round++ {
		claims := map[string][]result.Resource{}
		for _, row := range rows {
			address := row.Type + "." + candidate(row, round, options.ShortNames)
			claims[address] = append(claims[address], row)
		}
		rows = nil
		for address, claimants := range claims {
			if len(claimants) > 1 || taken[address] {
				rows = append(rows, claimants...)
			} else {
				taken[address] = true
				addresses[identify(claimants[0])] = address
			}
		}
	}
	return addresses
}

// candidate returns the name that a row asks for in a round: its own, then with
// its ID, then with its region, then with a digest, which depend on that row alone.
func candidate(row result.Resource, round int, short bool) string {
	base, id := baseName(row), slug(shortID(row))
	if names := shortNames(row); short && len(names) > 0 {
		if round < len(names) {
			return names[round]
		}
		if base, round = names[len(names)-1], round-len(names)+1; row.Type == "aws_route53_record" {
			id = slug(row.Parent.ID) // The rest of its ID is in its name.
		}
	}
	switch {
	case round == 0:
		return base
	case round == 1 && id != "" && !strings.HasSuffix(base, id):
		return base + "_" + id
	case round <= 2 && row.Region != "":
		return base + "_" + slug(row.Region)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %d", row.ID, row.Region, max(round, 3)))
	return fmt.Sprintf("%s_%x", base, digest[:4])
}

func baseName(row result.Resource) string {
	var parent string
	if row.Parent != nil {
		parent = row.Parent.Name
	}
	return identifier(row, cmp.Or(slug(row.Name), slug(parent), slug(shortID(row)), slug(row.ID)))
}

func identifier(row result.Resource, name string) string {
	if name == "" || name[0] <= '9' { // An identifier cannot start with a digit.
		noun := row.Type[strings.LastIndexByte(row.Type, '_')+1:]
		name = strings.TrimSuffix(cmp.Or(strings.TrimLeft(noun, "0123456789"), "resource")+"_"+name, "_")
	}
	return name
}

// shortID returns the telling part of an ID: without the parent's ID, and only the end of an ARN or URL.
func shortID(row result.Resource) string {
	id := row.ID
	if row.Parent != nil && len(id) > len(row.Parent.ID) {
		if rest, ok := strings.CutPrefix(id, row.Parent.ID); ok && strings.ContainsAny(rest[:1], "/:_,|") {
			id = rest[1:]
		}
	}
	if strings.Contains(id, "arn:") || strings.Contains(id, "://") {
		id = id[strings.LastIndexAny(id, ":/")+1:]
	}
	return id
}

// slug returns text in snake case, with ASCII letters and digits only. It may be empty.
func slug(text string) string {
	var name []byte
	var previous rune
	for _, r := range norm.NFKD.String(text) {
		if unicode.Is(unicode.Mn, r) {
			continue // An accent, parted from its letter.
		}
		if !isAlphanumeric(r) {
			previous = r
			continue
		}
		if len(name) > 0 && (!isAlphanumeric(previous) || unicode.IsLower(previous) && unicode.IsUpper(r)) {
			name = append(name, '_')
		}
		name, previous = append(name, byte(unicode.ToLower(r))), r
	}
	return strings.TrimSuffix(string(name[:min(len(name), maxSlug)]), "_")
}

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
