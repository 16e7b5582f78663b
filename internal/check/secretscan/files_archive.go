package secretscan

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/textfile"
)

var errUnpacked = phrase.New("secret.unpack-limit", "it unpacks to more than the limit of %d MiB", maxPlanSize>>20)

// archive searches a saved plan: its states, its changes and variables, and its copy of the code.
func (f *fileSearch) archive(data []byte) {
	members, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		f.err = errDamaged
		return
	}
	// The reader fails for a member that is longer than it claims.
	left := uint64(maxPlanSize)
	for _, member := range members.File {
		if member.UncompressedSize64 > left {
			f.err = errUnpacked
			return
		}
		left -= member.UncompressedSize64
	}
	for _, member := range members.File {
		content, err := unpack(member)
		switch form := formOf(member.Name, content); {
		case err != nil:
			f.err = errDamaged
		case member.Name == "tfplan":
			f.changes(content)
		case strings.HasPrefix(member.Name, "tfstate"):
			f.state("", content)
		case form.isCode() && int64(len(content)) <= form.limit() && f.searcher.MayHoldLiteral(content):
			from := len(f.hits)
			f.code(form, member.Name, content)
			for i := range f.hits[from:] {
				f.hits[from+i].Line = 0 // of the member, and not of the plan
			}
		}
	}
}

func unpack(member *zip.File) ([]byte, error) {
	content, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return textfile.ReadAll(content, 0, maxPlanSize)
}

// Field numbers in the protocol buffer that a saved plan holds.
const (
	planVariables, planResources, planOutputs, planBackend, planDrift = 2, 3, 4, 13, 18
	resourceChange, resourceAddress                                   = 9, 13
	// Variables, outputs and the backend all start with a name and then their content.
	entryName, entryContent = 1, 2
	changeValues            = 2
	valuePacked             = 1
)

func (f *fileSearch) changes(data []byte) {
	plan := f.message(data)
	for _, resource := range append(plan[planResources], plan[planDrift]...) {
		fields := f.message(resource)
		address := string(fields.last(resourceAddress))
		parsed, _ := addrs.ParseResource(address)
		for _, value := range f.message(fields.last(resourceChange))[changeValues] {
			f.object(address, parsed.Type, f.unpacked(value))
		}
	}
	for _, variable := range plan[planVariables] {
		fields := f.message(variable)
		name := string(fields.last(entryName))
		f.add(f.search("var."+name, valueState(name, f.unpacked(fields.last(entryContent)), false))...)
	}
	for _, output := range plan[planOutputs] {
		fields := f.message(output)
		for _, value := range f.message(fields.last(entryContent))[changeValues] {
			f.add(f.search("", valueState(string(fields.last(entryName)), f.unpacked(value), false))...)
		}
	}
	backend := f.message(plan.last(planBackend))
	f.object("backend."+string(backend.last(entryName)), "", f.unpacked(backend.last(entryContent)))
}

// message holds a protocol buffer's length-delimited fields by number.
type message map[uint64][][]byte

func (m message) last(field uint64) []byte {
	if all := m[field]; len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

func (f *fileSearch) message(data []byte) message {
	const varint, delimited = 0, 2
	fields := message{}
	for len(data) > 0 {
		tag, tagSize := binary.Uvarint(data)
		number, size := binary.Uvarint(data[max(tagSize, 0):])
		if tagSize <= 0 || size <= 0 || tag&7 != varint && (tag&7 != delimited || number > uint64(len(data[tagSize+size:]))) {
			f.err = errDamaged
			break
		}
		if data = data[tagSize+size:]; tag&7 == delimited {
			fields[tag>>3], data = append(fields[tag>>3], data[:number]), data[number:]
		}
	}
	return fields
}

// unpacked spells a plan's value as JSON, with null for all but its strings.
func (f *fileSearch) unpacked(value []byte) string {
	packed := f.message(value).last(valuePacked)
	if len(packed) == 0 {
		return "null"
	}
	text, err := unpackValue(msgpack.NewDecoder(bytes.NewReader(packed)), 0)
	if err != nil {
		f.err = errDamaged
		return "null"
	}
	return text
}

func unpackValue(d *msgpack.Decoder, depth int) (string, error) {
	code, err := d.PeekCode()
	n, brackets := 0, "[]"
	switch {
	case err != nil:
	case depth > secrets.MaxDepth:
		err = errTooDeep
	case msgpcode.IsString(code):
		text, err := d.DecodeString()
		return string(jsonString(text)), err
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		n, err = d.DecodeMapLen()
		brackets = "{}"
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		// A value of no fixed type is a pair: its type in bytes, and then itself.
		if n, err = d.DecodeArrayLen(); n == 2 {
			if first, _ := d.PeekCode(); msgpcode.IsBin(first) && d.Skip() == nil {
				return unpackValue(d, depth+1)
			}
		}
	default:
		return "null", d.Skip()
	}
	var parts []string
	for ; n > 0 && err == nil; n-- {
		var key, part string
		if brackets == "{}" {
			key, err = d.DecodeString()
			key = string(jsonString(key)) + ":"
		}
		if err == nil {
			part, err = unpackValue(d, depth+1)
		}
		parts = append(parts, key+part)
	}
	return brackets[:1] + strings.Join(parts, ",") + brackets[1:], err
}
