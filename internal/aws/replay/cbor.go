package replay

import (
	"errors"
	"strconv"

	"github.com/aws/smithy-go/encoding/cbor"
	"github.com/tidwall/gjson"
)

const (
	protocolHeader = "Smithy-Protocol"
	cborProtocol   = "rpc-v2-cbor"
	// epochTag marks a number as a time.
	epochTag = 1
)

func (c *call) addCBOR(body []byte) error {
	value, err := cbor.Decode(body)
	if err == nil {
		c.addCBORValue("", value)
	}
	return err
}

func (c *call) addCBORValue(name string, value cbor.Value) {
	switch value := value.(type) {
	case cbor.Map:
		for key, member := range value {
			c.addCBORValue(below(name, key), member)
		}
	case cbor.List:
		for i, element := range value {
			c.addCBORValue(below(name, strconv.Itoa(i)), element)
		}
	case cbor.String:
		c.parameters.Add(name, string(value))
	case cbor.Uint:
		c.parameters.Add(name, strconv.FormatUint(uint64(value), 10))
	case cbor.Bool:
		c.parameters.Add(name, strconv.FormatBool(bool(value)))
	}
}

// inCBOR encodes a reply that was written as JSON to stay readable.
func (r reply) inCBOR() (reply, error) {
	if !gjson.ValidBytes(r.body) {
		return r, errors.New("a body for CBOR must be written as JSON")
	}
	header := r.header.Clone()
	header.Set("Content-Type", "application/cbor")
	header.Set(protocolHeader, cborProtocol)
	return reply{r.status, header, cbor.Encode(toCBOR(gjson.ParseBytes(r.body)))}, nil
}

func toCBOR(value gjson.Result) cbor.Value {
	switch {
	case value.IsObject():
		members := cbor.Map{}
		for key, member := range value.Map() {
			members[key] = toCBOR(member)
		}
		if seconds, ok := members["$time"]; ok {
			return &cbor.Tag{ID: epochTag, Value: seconds}
		}
		return members
	case value.IsArray():
		elements := cbor.List{}
		for _, element := range value.Array() {
			elements = append(elements, toCBOR(element))
		}
		return elements
	case value.IsBool():
		return cbor.Bool(value.Bool())
	case value.Type == gjson.String:
		return cbor.String(value.Str)
	case value.Type == gjson.Number:
		whole, err := strconv.ParseInt(value.Raw, 10, 64)
		if err != nil {
			return cbor.Float64(value.Num)
		}
		if whole < 0 {
			return cbor.NegInt(-whole)
		}
		return cbor.Uint(whole)
	}
	return &cbor.Nil{}
}
