package outputs

import (
	"encoding/base64"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"text/template"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// printing is the function that refuseNil adds. Its first argument is there to name the action in an error.
const printing = "_printing"

var templateFuncs = template.FuncMap{
	"index":   strictIndex,
	printing:  func(_ string, value any) (any, error) { return value, noneNil(value) },
	"print":   func(values ...any) (string, error) { return fmt.Sprint(values...), noneNil(values...) },
	"println": func(values ...any) (string, error) { return fmt.Sprintln(values...), noneNil(values...) },
	"printf": func(format string, values ...any) (string, error) {
		return fmt.Sprintf(format, values...), noneNil(values...)
	},
	"quote": func(value any) (string, error) {
		text := fmt.Sprint(value)
		if !utf8.ValidString(text) {
			return "", serialize.ErrNotUTF8
		}
		return serialize.Quoted(text), noneNil(value)
	},
	"shellQuote": func(value any) (string, error) {
		text := fmt.Sprint(value)
		if strings.Contains(text, "\x00") {
			return "", errors.New("a shell cannot take a NUL")
		}
		return serialize.ShellWord(text), noneNil(value)
	},
	"powerShellQuote": func(value any) (string, error) {
		text := fmt.Sprint(value)
		if !utf8.ValidString(text) {
			return "", serialize.ErrNotUTF8
		}
		return serialize.PowerShellString(text), noneNil(value)
	},
	"base64": func(value any) (string, error) {
		data, isBytes := value.([]byte)
		if !isBytes {
			data = fmt.Append(nil, value)
		}
		return base64.StdEncoding.EncodeToString(data), noneNil(value)
	},
	"join":   join,
	"indent": indent,
	"toJson": toJSON(nil),
}

func join(separator string, list any) (string, error) {
	if list == nil {
		return "", errNil
	}
	items := reflect.ValueOf(list)
	if items.Kind() != reflect.Slice && items.Kind() != reflect.Array {
		return "", errors.New("join takes a separator and then a list")
	}
	texts := make([]string, items.Len())
	for i := range texts {
		item := items.Index(i).Interface()
		if err := noneNil(item); err != nil {
			return "", err
		}
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, separator), nil
}

const maxIndent = 1000

// lineText is a line that is not empty. YAML also ends a line at a lone CR, NEL, LS and PS.
var lineText = regexp.MustCompile(`[^\n\r\x{85}\x{2028}\x{2029}]+`)

func indent(spaces int, value any) (string, error) {
	if spaces < 0 || spaces > maxIndent {
		return "", fmt.Errorf("indent takes from 0 to %d spaces", maxIndent)
	}
	return lineText.ReplaceAllString(fmt.Sprint(value), strings.Repeat(" ", spaces)+"$0"), noneNil(value)
}

func toJSON(origins resolve.Origins) func(any) (string, error) {
	return func(value any) (string, error) {
		document, err := origins.Document(value)
		if err != nil {
			return "", err
		}
		return serialize.JSON(document)
	}
}

var errNil = errors.New("the value is nil; test it with if or with")

func noneNil(values ...any) error {
	for _, value := range values {
		if v := reflect.ValueOf(value); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
			return errNil
		}
	}
	return nil
}

// strictIndex stands in for the built-in index, which returns a zero value for a missing key.
func strictIndex(from reflect.Value, keys ...reflect.Value) (reflect.Value, error) {
	for _, key := range keys {
		from, key = reflect.Indirect(concrete(from)), concrete(key)
		switch kind := from.Kind(); {
		case !from.IsValid() || !key.IsValid():
			return from, errNil
		case kind == reflect.Map:
			if from = lookUp(from, key); !from.IsValid() {
				return from, fmt.Errorf("the map has no key %#v", key)
			}
		case kind != reflect.Slice && kind != reflect.Array && kind != reflect.String || !key.CanInt():
			return from, fmt.Errorf("cannot index a %s with a %s", from.Type(), key.Type())
		case key.Int() < 0 || key.Int() >= int64(from.Len()):
			return from, fmt.Errorf("index %d is out of range", key.Int())
		default:
			from = from.Index(int(key.Int()))
		}
	}
	return from, nil
}

// lookUp also compares keys as text, since a template cannot write a constant of a named or sized type.
func lookUp(in, key reflect.Value) reflect.Value {
	if key.Type().AssignableTo(in.Type().Key()) {
		if found := in.MapIndex(key); found.IsValid() {
			return found
		}
	}
	for candidate, value := range in.Seq2() {
		if fmt.Sprint(concrete(candidate)) == fmt.Sprint(key) {
			return value
		}
	}
	return reflect.Value{}
}

func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}
