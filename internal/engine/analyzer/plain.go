package analyzer

import (
	"errors"
	"math"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"google.golang.org/protobuf/encoding/protowire"
)

var errNotPlain = errors.New("not a plain value")

// The fields of structpb.Value.
const (
	nullField protowire.Number = iota + 1
	numberField
	stringField
	boolField
	structField
	listField
)

// plainMap decodes a Struct that holds only unknowns and what JSON has, as most do, in a third of the time that the
// SDK takes.
func plainMap(data []byte) (property.Map, error) {
	entries := map[string]property.Value{}
	err := eachField(data, func(_ protowire.Number, entry []byte) error {
		var key string
		var value property.Value
		err := eachField(contents(entry), func(number protowire.Number, field []byte) (err error) {
			if number == 1 {
				key = string(contents(field))
			} else {
				value, err = plainValue(contents(field))
			}
			return err
		})
		if entries[key] = value; key == sig.Key {
			return errNotPlain
		}
		return err
	})
	return property.NewMap(entries), err
}

func plainValue(data []byte) (property.Value, error) {
	number, _, tagLength := protowire.ConsumeTag(data)
	switch number {
	case nullField:
		return property.Value{}, nil
	case numberField:
		bits, _ := protowire.ConsumeFixed64(data[tagLength:])
		return property.New(math.Float64frombits(bits)), nil
	case boolField:
		bit, _ := protowire.ConsumeVarint(data[tagLength:])
		return property.New(protowire.DecodeBool(bit)), nil
	case stringField:
		if text := string(contents(data)); !sig.IsUnknown(text) {
			return property.New(text), nil
		}
		return property.New(property.Computed), nil
	case structField:
		entries, err := plainMap(contents(data))
		return property.New(entries), err
	case listField:
		items := []property.Value{}
		err := eachField(contents(data), func(_ protowire.Number, field []byte) error {
			item, err := plainValue(contents(field))
			items = append(items, item)
			return err
		})
		return property.New(items), err
	}
	return property.Value{}, errNotPlain
}
