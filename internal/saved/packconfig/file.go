// Package packconfig reads Pulumi's policy-pack config file, in both versions, and writes baselines, exceptions and settings to it.
package packconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

const (
	// maxSize holds exceptions for some 400,000 resources.
	maxSize = 64 << 20
	// maxDepth is far past any policy's settings. Indenting a file costs the square of its depth.
	maxDepth = 64
)

// File is a config file. The zero File is the configuration of a pack that is given none.
type File struct {
	Policies   map[string]harness.PolicyConfig
	Exceptions Exceptions
	// Warnings are about what the engine would read otherwise than its author meant.
	Warnings []string
	// Mistakes are those of the Warnings that are about something certainly wrong.
	Mistakes []string

	text      []byte
	versioned bool
}

// Load reads the file at path.
func Load(path string) (*File, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	parsed, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

// read stops one byte past the limit, which Parse then refuses.
func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxSize+1))
}

// Parse reads a file's bytes.
func Parse(data []byte) (*File, error) {
	if len(data) > maxSize {
		return nil, errors.New("it is larger than 64 MiB, the limit for a config file")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	file := &File{text: text}
	if !bytes.Equal(text, data) {
		file.mistake("it starts with a byte order mark, so Pulumi will refuse it; save it as plain UTF-8")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		file.Warnings = append(file.Warnings, "it is empty, so every policy has its defaults")
		return file, nil
	}
	if err := checkSyntax(text); err != nil {
		return nil, err
	}
	var top map[string]json.RawMessage
	if json.Unmarshal(text, &top) != nil {
		return nil, errors.New("it must be a JSON object with policies' names as keys")
	}
	if top["deployment"] != nil || top["checkpoint"] != nil || top["steps"] != nil {
		return nil, errors.New("it is a stack's state, not a policy-pack config")
	}
	// As in the engine, a "version" that is not a number is a policy's name.
	if file.versioned = jsontext.Value(top["version"]).Kind() == '0'; file.versioned {
		err = file.parseVersioned(top)
	} else {
		err = file.parseUnversioned(top)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (f *File) mistake(text string) {
	f.Warnings, f.Mistakes = append(f.Warnings, text), append(f.Mistakes, text)
}

func (f *File) parseUnversioned(top map[string]json.RawMessage) error {
	if string(top["version"]) == `"2"` {
		return errors.New(`"version" is the string "2"; write it as a number, without quotes`)
	}
	for _, key := range []string{"policies", "exceptions", "$schema"} {
		if top[key] != nil {
			return fmt.Errorf(`%q needs "version": 2 beside it, and the policies under "policies"`, key)
		}
	}
	if err := f.parseEnvironments(top["environments"]); err != nil {
		return err
	}
	delete(top, "environments")
	return f.parsePolicies(top)
}

func (f *File) parseVersioned(top map[string]json.RawMessage) error {
	var version float64
	if json.Unmarshal(top["version"], &version) != nil || version != 2 {
		return errors.New(`"version" must be 2; a file of the first version has no such key`)
	}
	known := []string{"version", "environments", "policies", "exceptions"}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if slices.Contains(known, key) {
			continue
		}
		if closest, ok := suggest.Closest(key, known); ok {
			return fmt.Errorf("unknown key %q; did you mean %q?", key, closest)
		}
		if key != "$schema" {
			f.mistake(fmt.Sprintf(`Pulumi ignores %q; in a version 2 file, policies go under "policies"`, key))
		}
	}
	var policies map[string]json.RawMessage
	if top["policies"] != nil && json.Unmarshal(top["policies"], &policies) != nil {
		return errors.New(`"policies" must be an object with policies' names as keys`)
	}
	var err error
	f.Exceptions, err = parseExceptions(top["exceptions"])
	return errors.Join(f.parseEnvironments(top["environments"]), f.parsePolicies(policies), err)
}

func (f *File) parseEnvironments(raw json.RawMessage) error {
	var environments []string
	if raw != nil && json.Unmarshal(raw, &environments) != nil {
		return errors.New(`"environments" must be a list of strings`)
	}
	if len(environments) > 0 {
		f.Warnings = append(f.Warnings, "its ESC environments are not opened, so settings that come from them do not apply here")
	}
	return nil
}

func (f *File) parsePolicies(entries map[string]json.RawMessage) error {
	f.Policies = map[string]harness.PolicyConfig{}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		config, err := parsePolicy(entries[name])
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", name, err))
		}
		f.Policies[name] = config
	}
	return errors.Join(errs...)
}

func parsePolicy(raw json.RawMessage) (harness.PolicyConfig, error) {
	var config harness.PolicyConfig
	level := raw
	if jsontext.Value(raw).Kind() == '{' {
		if err := json.Unmarshal(raw, &config.Settings); err != nil {
			return config, err
		}
		if level = config.Settings["enforcementLevel"]; level == nil {
			return config, nil
		}
		delete(config.Settings, "enforcementLevel")
	}
	if jsontext.Value(level).Kind() != '"' || json.Unmarshal(level, &config.Level) != nil {
		return config, errors.New(`it takes a level such as "advisory", or an object of settings whose "enforcementLevel" is one`)
	}
	levels := harness.Levels()
	if !slices.Contains(levels, string(config.Level)) {
		return config, fmt.Errorf("%q is not an enforcement level; %s", config.Level, suggest.Hint(string(config.Level), levels))
	}
	return config, nil
}
