package provider

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/build"
)

// The types of the schema that an argument may have.
const (
	stringType  = "string"
	booleanType = "boolean"
	arrayType   = "array"
	objectType  = "object"
)

var (
	textType     = reflect.TypeFor[build.Text]()
	labelsType   = reflect.TypeFor[build.Labels]()
	documentType = reflect.TypeFor[serialize.Node]()
)

func schemaType(t reflect.Type) string {
	switch {
	case t == textType || t.Kind() == reflect.String:
		return stringType
	case t.Kind() == reflect.Bool:
		return booleanType
	case t.Kind() == reflect.Slice && t != labelsType:
		return arrayType
	}
	return objectType
}

func typeOf(v property.Value) string {
	switch {
	case v.IsString():
		return stringType
	case v.IsBool():
		return booleanType
	case v.IsNumber():
		return "number"
	case v.IsArray():
		return arrayType
	case v.IsMap():
		return objectType
	}
	return "asset or resource"
}

func (c *call) refuse(at build.Place, format string, args ...any) {
	c.faults = append(c.faults, build.Fault{Place: at, Message: fmt.Sprintf(format, args...)})
}

// fits reports whether a value may stand for a type, and refuses it if not. A null or an unknown always may.
func (c *call) fits(v property.Value, want string, at build.Place) bool {
	if got := typeOf(v); !v.IsNull() && !v.IsComputed() && got != want {
		c.refuse(at, "its type is %s, and must be %s", got, want)
		return false
	}
	return true
}

// decode fills target from a value, which lies at a path of Go's field names. A secret holds only secrets.
func (c *call) decode(target reflect.Value, v property.Value, path string, secret bool) {
	at, secret := build.Place{Argument: path}, secret || prop.IsSecret(v)
	if v.IsNull() || !c.fits(v, schemaType(target.Type()), at) {
		return
	}
	switch kind := target.Kind(); {
	case target.Type() == textType:
		target.Set(reflect.ValueOf(textOf(v, secret)))
	case target.Type() == documentType:
		document, err := documentOf(v, secret)
		if target.Set(reflect.ValueOf(document)); err != nil {
			c.faults = append(c.faults, build.ErrorAt(at, err))
		}
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		c.decode(target.Elem(), v, path, secret)
	case kind == reflect.Struct:
		c.decodeObject(target, v, path, secret)
	case v.IsComputed():
	case target.Type() == labelsType:
		target.Set(reflect.ValueOf(c.labelsOf(v.AsMap(), path, secret)))
	case kind == reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), v.AsArray().Len(), v.AsArray().Len()))
		for i, item := range prop.Items(v.AsArray()) {
			c.decode(target.Index(i), item, fmt.Sprintf("%s[%d]", path, i), secret)
		}
	case kind == reflect.Bool:
		target.SetBool(v.AsBool())
	default:
		target.SetString(v.AsString())
	}
}

// decodeObject gives every field of an unknown object an unknown value.
func (c *call) decodeObject(target reflect.Value, v property.Value, path string, secret bool) {
	var given map[string]property.Value
	if v.IsMap() {
		given = v.AsMap().AsMap()
	}
	var names []string
	for _, f := range fieldsOf(target.Type()) {
		name, value := camelCase(f.Name), v
		if names = append(names, name); v.IsMap() {
			// Python's SDK passes on the keys of a dict in an invoke as they were typed.
			if _, ok := given[name]; !ok {
				name = snakeCase(f.Name)
			}
			value = given[name]
			delete(given, name)
		}
		inner := strings.TrimPrefix(path+"."+f.Name, ".")
		if f.required && value.IsNull() && path == "" {
			c.refuse(build.Place{Argument: inner}, "it is not set")
		}
		c.decode(target.FieldByIndex(f.Index), value, inner, secret)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := build.Place{Argument: path, Keys: "." + serialize.Entry{Key: serialize.Text(name), Secret: secret}.Name()}
		c.refuse(at, "there is no argument %s; %s", prop.Quote(name, secret), suggest.Hint(name, names))
	}
}

func textOf(v property.Value, secret bool) build.Text {
	text := build.Text{Secret: secret || prop.IsSecret(v), Unknown: v.IsComputed()}
	if v.IsString() {
		text.Value = v.AsString()
	}
	return text
}

func (c *call) labelsOf(given property.Map, path string, secret bool) build.Labels {
	var labels build.Labels
	for _, key := range slices.Sorted(maps.Keys(given.AsMap())) {
		at := build.Place{Argument: path, Keys: "." + serialize.Entry{Key: serialize.Text(key), Secret: secret}.Name()}
		if value := given.Get(key); c.fits(value, stringType, at) {
			labels = append(labels, build.Label{Key: build.Text{Value: key, Secret: secret}, Value: textOf(value, secret)})
		}
	}
	return labels
}

// documentOf orders a map's keys, and makes whole numbers of the wire's floats, as the Go builders do.
func documentOf(v property.Value, secret bool) (node serialize.Node, err error) {
	secret = secret || prop.IsSecret(v)
	switch {
	case v.IsNull() || v.IsComputed():
		node.Unknown = v.IsComputed()
	case v.IsString():
		node = serialize.Text(v.AsString())
	case v.IsBool():
		node = serialize.Node{Kind: serialize.Bool, Text: strconv.FormatBool(v.AsBool())}
	case v.IsNumber():
		return serialize.Number(v.AsNumber(), 64)
	case v.IsArray():
		node = serialize.Node{Kind: serialize.List, Items: make([]serialize.Node, v.AsArray().Len())}
		for i, item := range prop.Items(v.AsArray()) {
			if node.Items[i], err = documentOf(item, secret); err != nil {
				return node, serialize.InItem(i, err)
			}
		}
	case v.IsMap():
		node.Kind = serialize.Map
		for _, key := range slices.Sorted(maps.Keys(v.AsMap().AsMap())) {
			entry := serialize.Entry{Key: serialize.Text(key), Secret: secret}
			if entry.Value, err = documentOf(v.AsMap().Get(key), secret); err != nil {
				return node, entry.Under(err)
			}
			node.Entries = append(node.Entries, entry)
		}
	default:
		err = errors.New("an asset or a resource cannot be written in a document")
	}
	return node, err
}
