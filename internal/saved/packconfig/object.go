package packconfig

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// object is a JSON object that keeps its members' order and spelling while one of them is changed.
type object []member

type member struct {
	name  string
	value jsontext.Value
}

// parseObject takes nothing, and null, as an empty object.
func parseObject(text []byte) (object, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	if decoder.PeekKind() != '{' {
		return nil, nil
	}
	_, err := decoder.ReadToken()
	var members object
	for err == nil && decoder.PeekKind() != '}' {
		var next member
		if err = json.UnmarshalDecode(decoder, &next.name); err == nil {
			err = json.UnmarshalDecode(decoder, &next.value)
		}
		members = append(members, next)
	}
	return members, err
}

// MarshalJSONTo writes the members in order.
func (o object) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, member := range o {
		if err == nil {
			err = encoder.WriteToken(jsontext.String(member.name))
		}
		if err == nil {
			err = encoder.WriteValue(member.value)
		}
	}
	if err != nil {
		return err
	}
	return encoder.WriteToken(jsontext.EndObject)
}

// index prefers the exact name, but finds "Match" too, as the engine does.
func (o object) index(name string) int {
	at := slices.IndexFunc(o, func(m member) bool { return m.name == name })
	if at < 0 && (name == "match" || name == "reason") {
		at = slices.IndexFunc(o, func(m member) bool { return strings.EqualFold(m.name, name) })
	}
	return at
}

// edit changes the object that a member holds, and adds the member if need be.
func (o *object) edit(name string, change func(*object) error) error {
	var nested object
	if at := o.index(name); at >= 0 {
		var err error
		if nested, err = parseObject((*o)[at].value); err != nil {
			return err
		}
	}
	if err := change(&nested); err != nil {
		return err
	}
	return set(o, name, nested)
}

func set[T string | object | jsontext.Value | []jsontext.Value](o *object, name string, value T) error {
	text, err := json.Marshal(value, jsontext.PreserveRawStrings(true))
	if err != nil {
		return err
	}
	if at := o.index(name); at >= 0 {
		(*o)[at].value = text
	} else {
		*o = append(*o, member{name, text})
	}
	return nil
}
