package state

import (
	"bytes"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// decoder walks JSON token by token. Its errors quote nothing from the file, which may hold secrets.
type decoder struct {
	*jsontext.Decoder
	// names holds one copy of each key and type, which repeat in every resource.
	names map[string]string
	// lenient makes a value that cannot be read unknown. Outputs are decoded too late for an error.
	lenient bool
	// masked is set in a preview, which has the text "[secret]" in place of each secret.
	masked  bool
	builder builder
	// values counts those of the resource that is being read, and weight is their cost in memory.
	values, weight int
	// maxWeight is where a lenient decoder starts to take lists and objects as unknown.
	maxWeight int
}

func newDecoder(input io.Reader) *decoder {
	// Pulumi reads duplicate names too, and looking for them is a third of the decoder's work.
	return &decoder{Decoder: jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true)), names: map[string]string{}}
}

// open enters an object or an array, and reports false for null.
func (d *decoder) open(kind jsontext.Kind, what string) (bool, error) {
	token, err := d.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return false, err
	}
	if token.Kind() != kind {
		return false, wrongKind(what, token.Kind(), kind)
	}
	return true, nil
}

// object calls member for each name; member must read or skip the value.
func (d *decoder) object(what string, member func(name string) error) error {
	if entered, err := d.open('{', what); !entered {
		return err
	}
	for d.PeekKind() != '}' {
		name, err := d.name()
		if err == nil {
			err = member(name)
		}
		if err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (d *decoder) array(what string, item func() error) error {
	if entered, err := d.open('[', what); !entered {
		return err
	}
	for d.PeekKind() != ']' {
		if err := item(); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (d *decoder) name() (string, error) {
	quoted, err := d.ReadValue()
	if err != nil {
		return "", err
	}
	if name, seen := d.names[string(quoted)]; seen {
		return name, nil
	}
	name, err := jsontext.AppendUnquote(nil, quoted)
	// Maps keyed by ids would otherwise fill the table with names that never come again.
	const maxNames = 4096
	if err == nil && len(d.names) < maxNames {
		d.names[string(quoted)] = string(name)
	}
	return string(name), err
}

func (d *decoder) text(what string) (string, error) {
	token, err := d.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return "", err
	}
	if token.Kind() != '"' {
		return "", wrongKind(what, token.Kind(), '"')
	}
	return token.String(), nil
}

// commonText reads a string that many resources share.
func (d *decoder) commonText(what string) (string, error) {
	if d.PeekKind() == '"' {
		return d.name()
	}
	return d.text(what)
}

func (d *decoder) texts(what string) ([]string, error) {
	var texts []string
	err := d.array(what, func() error {
		text, err := d.text(what)
		texts, d.weight = append(texts, text), d.weight+1
		return err
	})
	return texts, err
}

func (d *decoder) flag(what string) (bool, error) {
	token, err := d.ReadToken()
	if err != nil {
		return false, err
	}
	if kind := token.Kind(); kind != 't' && kind != 'f' && kind != 'n' {
		return false, wrongKind(what, kind, 't')
	}
	return token.Kind() == 't', nil
}

func (d *decoder) skip() error {
	_, err := d.ReadValue()
	return err
}

// leave reads on until the decoder is back at a depth.
func (d *decoder) leave(depth int) (err error) {
	for err == nil && d.StackDepth() > depth {
		_, err = d.ReadToken()
	}
	return err
}

func (d *decoder) raw() ([]byte, error) {
	value, err := d.ReadValue()
	return bytes.Clone(value), err
}

func wrongKind(what string, got, want jsontext.Kind) error {
	return fmt.Errorf("%s has %s where %s belongs", what, kindName(got), kindName(want))
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "a string"
	case '0':
		return "a number"
	default:
		return "true or false"
	}
}
