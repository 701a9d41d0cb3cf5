package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// model is what is needed of a service-2.json.
type model struct {
	Metadata   struct{ ServiceID string }
	Operations map[string]struct{ Input reference }
	Shapes     map[string]shape
}

type reference struct{ Shape string }

type shape struct {
	Type, Pattern      string
	Min, Max           bound
	Members            map[string]reference
	Member, Key, Value reference
}

// bound is a length. Those of numbers, which may be fractions, are never read.
type bound int64

func (b *bound) UnmarshalJSON(data []byte) error {
	var number float64
	err := json.Unmarshal(data, &number)
	*b = bound(number)
	return err
}

// readModels returns the newest version of each service's model.
func readModels(folder string) (map[string]model, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*", "*", "service-2.json"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no service models", folder)
	}
	newest := map[string]string{}
	for _, path := range paths {
		newest[filepath.Base(filepath.Dir(filepath.Dir(path)))] = path
	}
	models := map[string]model{}
	for service, path := range newest {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var parsed model
		if err := json.Unmarshal(data, &parsed); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		models[service] = parsed
	}
	return models, nil
}

var taggingOperation = regexp.MustCompile(`^(Tag[A-Z].*|AddTags.*|Create(OrUpdate)?Tags|(Change|Update)TagsForResource|Put.*Tagging)$`)

// tagShapes returns the shapes that the service's tagging call takes. They are zero where it has none.
func (m model) tagShapes() (list, key, value shape) {
	var candidates []string
	operations := slices.DeleteFunc(slices.Sorted(maps.Keys(m.Operations)), func(name string) bool { return !taggingOperation.MatchString(name) })
	for _, operation := range slices.Insert(operations, 0, "TagResource") {
		members := m.Shapes[m.Operations[operation].Input.Shape].Members
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if strings.Contains(strings.ToLower(name), "tag") {
				candidates = append(candidates, members[name].Shape)
			}
		}
	}
	// A service such as CodeBuild takes tags only where it creates or updates a resource.
	for _, name := range append(candidates, "TagList", "Tags") {
		if list, key, value = m.asTags(m.Shapes[name]); key.Type == "string" && value.Type == "string" {
			return list, key, value
		}
	}
	return shape{}, shape{}, shape{}
}

func (m model) asTags(s shape) (list, key, value shape) {
	if len(s.Members) == 1 {
		s = m.Shapes[slices.Collect(maps.Values(s.Members))[0].Shape]
	}
	if s.Type == "map" {
		return s, m.Shapes[s.Key.Shape], m.Shapes[s.Value.Shape]
	}
	for name, field := range m.Shapes[s.Member.Shape].Members {
		switch strings.TrimPrefix(strings.ToLower(name), "tag") {
		case "key":
			key = m.Shapes[field.Shape]
		case "value":
			value = m.Shapes[field.Shape]
		}
	}
	return s, key, value
}
