package check

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Setting is one key of a policy's configuration.
type Setting struct {
	Name, Description string
	// Schema is the JSON Schema of the value, such as `{"type":"string"}`.
	Schema string
}

// Config is the configuration that a policy's Configure function reads. The zero Config holds no setting.
type Config struct {
	// Source is set by what runs the pack.
	Source interface{ Decode(target any) error }
}

// Decode stores the settings in the struct that target points to, by its json tags. A field with no setting keeps its value.
func (c Config) Decode(target any) error {
	if c.Source == nil {
		return nil
	}
	return c.Source.Decode(target)
}

// SettingsFor derives settings and their schemas from the struct that [Config.Decode] will fill. descriptions has each
// setting's text by its JSON name, and a nested field's by a dotted one such as "scopes.keys".
//
// The tag `enum:"a,b"` limits a field's strings, and `required:"true"` makes a field of a nested struct required. A
// nested struct takes no other keys. A type with the method `JSONSchema() string` gives its own schema.
//
// It panics if T is not a struct or holds itself, or if a description names no field.
func SettingsFor[T any](descriptions map[string]string) []Setting {
	d := deriver{unused: maps.Clone(descriptions)}
	var settings []Setting
	for name, field := range jsonFields(reflect.TypeFor[T]()) {
		text, err := json.Marshal(d.schema(field.Type, field.Tag, name))
		if err != nil {
			panic(fmt.Sprintf("check: setting %s: %v", name, err))
		}
		settings = append(settings, Setting{Name: name, Description: descriptions[name], Schema: string(text)})
		delete(d.unused, name)
	}
	if len(d.unused) > 0 {
		panic(fmt.Sprintf("check: %v has no field for the descriptions of %q", reflect.TypeFor[T](), slices.Sorted(maps.Keys(d.unused))))
	}
	return settings
}

func jsonFields(structure reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for field := range structure.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			inner := field.Type
			if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			if field.Anonymous && name == "" && inner.Kind() == reflect.Struct {
				for name, promoted := range jsonFields(inner) {
					if !yield(name, promoted) {
						return
					}
				}
			} else if field.IsExported() && name != "-" && !yield(cmp.Or(name, field.Name), field) {
				return
			}
		}
	}
}

// schema is a JSON Schema, keyword by keyword.
type schema map[string]any

type deriver struct {
	unused map[string]string
	inside []reflect.Type
}

func (d deriver) schema(typ reflect.Type, tag reflect.StructTag, path string) schema {
	if slices.Contains(d.inside, typ) {
		panic(fmt.Sprintf("check: setting %s: %v holds itself; give it a JSONSchema method", path, typ))
	}
	d.inside = append(d.inside, typ)
	kind := typ.Kind()
	switch value := reflect.New(typ).Interface().(type) {
	case interface{ JSONSchema() string }:
		var own schema
		if err := json.Unmarshal([]byte(value.JSONSchema()), &own); err != nil {
			panic(fmt.Sprintf("check: the schema of %v: %v", typ, err))
		}
		return own
	case encoding.TextUnmarshaler:
		kind = reflect.String
	case json.Unmarshaler:
		return schema{}
	}
	switch zero := reflect.Zero(typ); {
	case kind == reflect.String && tag.Get("enum") != "":
		return schema{"type": "string", "enum": strings.Split(tag.Get("enum"), ",")}
	case kind == reflect.String:
		return schema{"type": "string"}
	case kind == reflect.Bool:
		return schema{"type": "boolean"}
	case zero.CanInt():
		return schema{"type": "integer"}
	case zero.CanUint():
		return schema{"type": "integer", "minimum": 0}
	case zero.CanFloat():
		return schema{"type": "number"}
	case kind == reflect.Pointer:
		return d.schema(typ.Elem(), tag, path)
	case kind == reflect.Slice, kind == reflect.Array:
		return schema{"type": "array", "items": d.schema(typ.Elem(), tag, path)}
	case kind == reflect.Map:
		return schema{"type": "object", "additionalProperties": d.schema(typ.Elem(), tag, path)}
	case kind == reflect.Struct:
		return d.object(typ, path)
	}
	return schema{}
}

func (d deriver) object(typ reflect.Type, path string) schema {
	properties := map[string]schema{}
	object := schema{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for name, field := range jsonFields(typ) {
		nested := path + "." + name
		properties[name] = d.schema(field.Type, field.Tag, nested)
		if description, found := d.unused[nested]; found {
			properties[name]["description"] = description
			delete(d.unused, nested)
		}
		if field.Tag.Get("required") == "true" {
			required = append(required, name)
			object["required"] = required
		}
	}
	return object
}
