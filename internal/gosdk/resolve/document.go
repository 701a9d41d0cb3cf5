package resolve

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
)

// Document returns v as a node to serialise. Unknown values are null.
func (v Value) Document() (serialize.Node, error) {
	if replaced, err := v.marshalled(); err != nil {
		return serialize.Node{}, err
	} else if replaced != nil {
		return replaced.Document()
	}
	switch v.Kind {
	case Scalar:
		return scalarNode(v.scalar)
	case List:
		list := serialize.Node{Kind: serialize.List, Items: make([]serialize.Node, len(v.Items))}
		for i, item := range v.Items {
			var err error
			if list.Items[i], err = item.Document(); err != nil {
				return list, serialize.InItem(i, err)
			}
		}
		return list, nil
	case Map, Struct:
		return v.mapNode()
	default:
		return serialize.Node{Unknown: v.Kind == Unknown}, nil
	}
}

func (v Value) mapNode() (serialize.Node, error) {
	node := serialize.Node{Kind: serialize.Map}
	for _, field := range v.visible(documentName) {
		if !field.Key.Known() || field.omitted() {
			continue
		}
		key, err := field.Key.Document()
		if err != nil {
			return node, err
		}
		if key.Kind == serialize.Null || key.Kind >= serialize.List {
			return node, errors.New("the key of a map must be a string, a number or a boolean")
		}
		entry := serialize.Entry{Key: key, Secret: field.Key.Secret}
		if entry.Value, err = field.Value.Document(); err != nil {
			return node, entry.Under(err)
		}
		if field.hasOption("inline") {
			node.Entries = append(node.Entries, entry.Value.Entries...)
		} else {
			node.Entries = append(node.Entries, entry)
		}
	}
	seen := map[string]bool{}
	for _, entry := range node.Entries {
		if seen[entry.Key.Text] {
			return node, entry.Under(errors.New("the key appears twice"))
		}
		seen[entry.Key.Text] = true
	}
	return node, nil
}

// documentTag returns the name and options of a field's yaml, json or pulumi tag, whichever it has first.
func (e Entry) documentTag() (format string, parts []string) {
	for _, format := range []string{"yaml", "json", "pulumi"} {
		if tag, ok := e.tag.Lookup(format); ok {
			return format, strings.Split(tag, ",")
		}
	}
	return "", []string{""}
}

func (e Entry) hasOption(option string) bool {
	_, parts := e.documentTag()
	return slices.Contains(parts[1:], option)
}

func documentName(e Entry) (name string, promote bool) {
	_, parts := e.documentTag()
	switch name := parts[0]; {
	case name == "-" && len(parts) == 1:
		return "", false
	case name != "":
		return name, false
	case e.embedded && (e.Value.Kind == Struct || e.Value.Kind == Null):
		return "", true
	}
	return e.Key.Text(), false
}

// omitted follows omitempty and omitzero. The fields of Pulumi's own types are left out when they are not set.
func (e Entry) omitted() bool {
	v := e.Value
	if format, _ := e.documentTag(); format == "pulumi" {
		return v.Kind == Null
	}
	if !e.hasOption("omitempty") && !e.hasOption("omitzero") {
		return false
	}
	return v.empty()
}

func (v Value) empty() bool {
	switch {
	case v.Kind == Null || v.indirect:
		return v.Kind == Null
	case v.Kind == Struct && v.original != nil:
		return reflect.ValueOf(v.original).IsZero()
	case v.Kind == Struct:
		return !slices.ContainsFunc(v.Entries, func(e Entry) bool { return !e.Value.empty() })
	case v.Kind == Scalar:
		return v.scalar.IsZero()
	}
	return len(v.Items) == 0 && len(v.Entries) == 0
}

// marshalled returns what stands for a value that says how it is written, and nil for any other.
func (v Value) marshalled() (*Value, error) {
	var data any
	var err error
	switch original := v.original.(type) {
	case time.Duration, *time.Duration:
		data = fmt.Sprint(original)
	case interface{ MarshalYAML() (any, error) }:
		data, err = original.MarshalYAML()
	case json.Marshaler:
		var encoded []byte
		if encoded, err = original.MarshalJSON(); err == nil {
			decoder := json.NewDecoder(bytes.NewReader(encoded))
			decoder.UseNumber()
			err = decoder.Decode(&data)
		}
	case encoding.TextMarshaler:
		var encoded []byte
		encoded, err = original.MarshalText()
		data = string(encoded)
	default:
		return nil, nil
	}
	if err != nil && v.Secret {
		return nil, fmt.Errorf("a secret %T could not be marshalled", v.original)
	} else if err != nil {
		return nil, err
	}
	var copier copier
	replaced, err := copier.copy(reflect.ValueOf(data))
	if err != nil {
		return nil, err
	}
	if len(copier.outputs) > 0 {
		return nil, fmt.Errorf("a %T keeps an Output in an unexported field", v.original)
	}
	if reflect.TypeOf(data) == reflect.TypeOf(v.original) {
		replaced.original = nil
	}
	replaced, err = new(Scope).fill(replaced, v.Secret, nil)
	return &replaced, err
}

func scalarNode(v reflect.Value) (serialize.Node, error) {
	if number, ok := v.Interface().(json.Number); ok {
		if whole, ok := new(big.Int).SetString(string(number), 10); ok {
			return serialize.Node{Kind: serialize.Int, Text: whole.String()}, nil
		}
		fraction, err := number.Float64()
		if err != nil {
			return serialize.Node{}, errors.New("the json.Number is not a number")
		}
		return serialize.Number(fraction, 64)
	}
	switch {
	case v.Kind() == reflect.String:
		return serialize.Text(v.String()), nil
	case v.Kind() == reflect.Bool:
		return serialize.Node{Kind: serialize.Bool, Text: strconv.FormatBool(v.Bool())}, nil
	case v.CanInt():
		return serialize.Node{Kind: serialize.Int, Text: strconv.FormatInt(v.Int(), 10)}, nil
	case v.CanUint():
		return serialize.Node{Kind: serialize.Int, Text: strconv.FormatUint(v.Uint(), 10)}, nil
	case v.CanFloat():
		return serialize.Number(v.Float(), v.Type().Bits())
	case v.Kind() == reflect.Slice:
		return serialize.Text(base64.StdEncoding.EncodeToString(v.Bytes())), nil
	}
	return serialize.Node{}, fmt.Errorf("a %s cannot be written in a document", v.Type())
}
