package packconfig

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WithSetting returns the text of a file that holds all that f does, with one setting of a policy set to a JSON value.
func (f *File) WithSetting(policy, key string, value []byte) ([]byte, error) {
	return f.withSettings(key, []setting{{policy, value}})
}

// setting is a policy's new value. With none, the key is taken out.
type setting struct {
	policy string
	value  jsontext.Value
}

func (f *File) withSettings(key string, settings []setting) ([]byte, error) {
	top, err := parseObject(f.text)
	if err != nil {
		return nil, err
	}
	change := func(policies *object) error {
		for _, setting := range settings {
			if err := policies.configure(key, setting); err != nil {
				return err
			}
		}
		return nil
	}
	if f.versioned {
		err = top.edit("policies", change)
	} else {
		err = change(&top)
	}
	if err != nil {
		return nil, err
	}
	return f.format(top)
}

func (o *object) configure(key string, setting setting) error {
	// A bare level has no room for settings.
	if at := o.index(setting.policy); at >= 0 && (*o)[at].value.Kind() == '"' {
		if err := set(o, setting.policy, object{{"enforcementLevel", (*o)[at].value}}); err != nil {
			return err
		}
	}
	return o.edit(setting.policy, func(entry *object) error {
		if setting.value == nil {
			*entry = slices.DeleteFunc(*entry, func(m member) bool { return m.name == key })
			return nil
		}
		return set(entry, key, setting.value)
	})
}

// format writes the file with the indentation and line ends that it had.
func (f *File) format(top object) ([]byte, error) {
	text, err := json.Marshal(top, jsontext.WithIndent(indentOf(f.text)), jsontext.PreserveRawStrings(true))
	if err != nil {
		return nil, err
	}
	text = append(text, '\n')
	if bytes.Contains(f.text, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, nil
}

// indentOf returns the indentation of a file's first indented line.
func indentOf(text []byte) string {
	for line := range strings.Lines(string(text)) {
		if indent, _, found := strings.Cut(line, `"`); found && indent != "" && strings.Trim(indent, " \t") == "" {
			return indent[:min(len(indent), 8)]
		}
	}
	return "  "
}
