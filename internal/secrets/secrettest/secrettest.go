// Package secrettest plants random values under random names in free-form places, for tests to look for.
package secrettest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	small    = "abcdefghijklmnopqrstuvwxyz"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits   = "0123456789"
	// longPart is the length of the shortest piece of a value that counts as a leak.
	longPart = 8
)

// Planter makes values from a seed, and remembers them.
type Planter struct {
	random  *rand.Rand
	planted []string
}

// New returns a planter that makes the same values for the same seed.
func New(seed uint64) *Planter { return &Planter{random: rand.New(rand.NewPCG(seed, 14))} }

func (p *Planter) pick(choices ...string) string { return choices[p.random.IntN(len(choices))] }

func (p *Planter) text(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[p.random.IntN(len(alphabet))]
	}
	return string(text)
}

// Name returns a name that may or may not say anything of its value.
func (p *Planter) Name() string {
	return p.pick("VENDOR", "APP", "SECRET_KEY", "db", "X") + p.pick("", "_ID", "_PROD", "_URL", "_VALUE", "_NAME") +
		p.pick("", "_"+p.text(capitals, 4))
}

// Value returns a new value in one of the forms that keys and passwords have.
func (p *Planter) Value() string {
	alphabet := p.pick(small+capitals+digits, small+digits, digits+"abcdef", capitals+"234567",
		small+capitals, small+capitals+digits+"+/_-")
	value := p.text(alphabet, 20+p.random.IntN(25))
	if p.random.IntN(7) == 0 {
		hex := p.text(digits+"abcdef", 32)
		value = hex[:8] + "-" + hex[8:12] + "-" + hex[12:16] + "-" + hex[16:20] + "-" + hex[20:]
	}
	p.planted = append(p.planted, value)
	return value
}

// Line returns a line of a script with a new value in it.
func (p *Planter) Line() string {
	return fmt.Sprintf(p.pick("export "+p.Name()+"=%s", "agent --"+p.Name()+" %s", "curl -H 'X-Vendor: %s' localhost", "see %s, from May",
		"https://example.com/in/%s/notify", "https://example.com/?"+p.Name()+"=%s", "amqp://app:%s@mq/app", "cp /opt/%s/a /tmp"), p.Value())
}

// Attributes returns a resource's attributes, with new values in each kind of free-form place.
func (p *Planter) Attributes() map[string]any {
	type object = map[string]any
	script := func() string {
		return "#!/bin/sh\nagent register " + p.Value() + "\n" + p.Line() + "\n" + p.Line() + "\n"
	}
	containers, _ := json.Marshal([]object{{
		"name": "app", "command": []string{"run", p.Value()}, "environment": []object{{"name": p.Name(), "value": p.Value()}},
	}})
	return object{
		"environment":           []object{{"variables": object{"A": "1", p.Name(): p.Value(), "B" + p.Name(): p.Line()}}},
		"user_data":             script(),
		"user_data_base64":      base64.StdEncoding.EncodeToString([]byte(script())),
		"container_definitions": string(containers),
		"parameters":            object{p.Name(): p.Value(), "nested": "outer:\n  " + p.Name() + ": " + p.Value() + "\n"},
		"custom_header":         []object{{"name": p.Name(), "value": p.Value()}},
		"endpoint":              "https://example.com/hook/" + p.Value(),
		"comment":               p.Line(),
	}
}

// Find returns the text around the first part of a planted value, in clear or in base64, or "" if there is none.
func (p *Planter) Find(text string) string {
	for _, value := range p.planted {
		spellings := []string{value}
		for offset := range 3 {
			spellings = append(spellings, base64.RawStdEncoding.EncodeToString([]byte(value[offset:])))
		}
		for _, spelled := range spellings {
			for i := 0; i+longPart <= len(spelled); i++ {
				if at := strings.Index(text, spelled[i:i+longPart]); at >= 0 {
					return text[max(0, at-80):min(len(text), at+80)]
				}
			}
		}
	}
	return ""
}
