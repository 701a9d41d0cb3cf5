package state

import (
	"bytes"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// outputDecoders keep their tables of names from one resource to the next.
var outputDecoders = sync.Pool{New: func() any { return newDecoder(new(bytes.Buffer)) }}

func (r *Resource) outputDecoder(raw []byte) *decoder {
	d, _ := outputDecoders.Get().(*decoder)
	d.Reset(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true))
	d.lenient, d.masked, d.values, d.weight = true, r.origin.masked, 0, 0
	return d
}

// decodeOutputs reads outputs whose syntax was checked with the rest of the file. Most repeat an input, user data among
// them, and those are not built a second time.
func (r *Resource) decodeOutputs() property.Map {
	raw := r.rawOutputs
	r.rawOutputs = nil
	d, values := r.outputDecoder(raw), r.outputDecoder(nil)
	defer outputDecoders.Put(d)
	defer outputDecoders.Put(values)
	values.maxWeight = r.origin.share(len(raw))
	outputs := d.builder.at(0)
	_ = d.object("outputs", func(name string) (err error) {
		if strings.HasPrefix(name, "__") {
			return d.skip()
		}
		start := d.InputOffset()
		if input, isInput := r.Inputs.GetOk(name); !isInput {
			err = d.skip()
		} else if d.repeats(input) {
			outputs[name] = input
			return nil
		}
		if err == nil {
			err = d.leave(1)
		}
		values.Reset(bytes.NewBuffer(bytes.TrimLeft(raw[start:d.InputOffset()], ": \t\r\n")), jsontext.AllowDuplicateNames(true))
		output, tooLarge := values.value(1)
		if tooLarge != nil {
			output, values.values = property.New(property.Computed), 0
		}
		outputs[name] = output
		return err
	})
	return property.NewMap(outputs)
}

// repeats reports whether the next value is plainly the given one. It reads at least a token, and may stop inside it.
func (d *decoder) repeats(value property.Value) bool {
	kind := d.PeekKind()
	if kind != '{' && kind != '[' {
		text, err := d.ReadValue()
		return err == nil && !prop.IsSecret(value) && spells(text, value)
	}
	if _, err := d.ReadToken(); err != nil || prop.IsSecret(value) || kind == '{' && !value.IsMap() || kind == '[' && !value.IsArray() {
		return false
	}
	if kind == '[' {
		for _, item := range prop.Items(value.AsArray()) {
			if d.PeekKind() == ']' || !d.repeats(item) {
				return false
			}
		}
		end, err := d.ReadToken()
		return err == nil && end.Kind() == ']'
	}
	// Pulumi sorts keys, and insisting on that rules out one that is there twice.
	var count int
	for last := ""; d.PeekKind() != '}'; count++ {
		name, err := d.name()
		member, found := value.AsMap().GetOk(name)
		if err != nil || !found || name <= last || !d.repeats(member) {
			return false
		}
		last = name
	}
	_, err := d.ReadToken()
	return err == nil && count == value.AsMap().Len()
}

func spells(text jsontext.Value, value property.Value) bool {
	switch kind := text.Kind(); {
	case value.IsString():
		return kind == '"' && string(text[1:len(text)-1]) == value.AsString() && bytes.IndexByte(text, '\\') < 0
	case value.IsNumber():
		number, err := strconv.ParseFloat(string(text), 64)
		return err == nil && number == value.AsNumber()
	case value.IsBool():
		return string(text) == strconv.FormatBool(value.AsBool())
	}
	return false
}
