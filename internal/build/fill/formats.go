package fill

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
)

var (
	yamlFormat        = format{markerPrefix: "slot", read: readYAML}
	cloudConfigFormat = format{markerPrefix: "slot", read: readYAML, misread: misreadByPyYAML}
	// Only digits can stand both inside a TOML string and without quotes.
	tomlFormat = format{read: readTOML}

	numberOrBoolean = regexp.MustCompile(`^(true|false|-?(0|[1-9][0-9]*)(\.[0-9]+)?)$`)
	// yaml11 matches what YAML 1.1, as nodeadm and cloud-init read it, may take for something other than a string.
	yaml11 = regexp.MustCompile(`^((?i:y|n|yes|no|on|off|true|false|null|[-+]?\.inf|\.nan)|~|=|<<|` +
		`|[-+]?(0[xXoObB][0-9a-fA-F_]+|[0-9][0-9_]*(:[0-9]+)*(\.[0-9_]*)?|\.[0-9_]+)([eE][-+]?[0-9]+)?` +
		`|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt ].*)?)$`)
)

// codeKeys hold commands, flags or another language, in cloud-config and in a NodeConfig.
var codeKeys = []string{"runcmd", "bootcmd", "commands", "flags", "containerd", "maxPodsExpression"}

func readYAML(text string) ([]token, error) {
	var tokens []token
	var walk func(node *yaml.Node, context token)
	walk = func(node *yaml.Node, context token) {
		if node.Kind == yaml.ScalarNode {
			context.text, context.bare = node.Value, node.Style == 0
			context.typed = context.bare && (yaml11.MatchString(node.Value) || node.Tag != "!!str")
			context.block = node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
			tokens = append(tokens, context)
			return
		}
		tokens = append(tokens, token{text: node.Tag + node.Value, typed: true})
		for i, child := range node.Content {
			inner := context
			if node.Kind == yaml.MappingNode && i%2 == 1 {
				key := node.Content[i-1].Value
				inner.code = inner.code || slices.Contains(codeKeys, key)
				inner.file = key == "content"
				inner.onlyText = context.onlyText && key != "enableOutpost" || key == "cluster" || key == "environment"
			}
			walk(child, inner)
		}
		tokens = append(tokens, token{typed: true})
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return tokens, nil
		} else if err != nil {
			return nil, err
		}
		walk(&document, token{})
	}
}

// misreadByPyYAML reports whether cloud-init could no longer read the text, or would find more in it: it takes no tab
// outside quotes, and [app:] is a list of a map.
func misreadByPyYAML(marked, spelt string) bool {
	before, after := yamltree.ParsePyYAML(marked), yamltree.ParsePyYAML(spelt)
	if before.Err != nil || after.Err != nil {
		return before.Err == nil && !after.Err.Unsure
	}
	return countNodes(before.Root) != countNodes(after.Root)
}

func countNodes(node *yaml.Node) int {
	if node == nil {
		return 0
	}
	count := 1
	for _, child := range node.Content {
		count += countNodes(child)
	}
	return count
}

// readTOML leaves out keys, since filling one changes their order. A slot in a key is limited to inert values.
func readTOML(text string) ([]token, error) {
	var document map[string]any
	err := toml.Unmarshal([]byte(text), &document)
	return tomlTokens(document), err
}

func tomlTokens(value any) []token {
	var tokens []token
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			tokens = append(tokens, tomlTokens(value[key])...)
		}
	case []any:
		for _, item := range value {
			tokens = append(tokens, tomlTokens(item)...)
		}
	case string:
		return []token{{text: value}}
	default:
		return []token{{text: fmt.Sprint(value), bare: true, typed: true}}
	}
	return append(tokens, token{text: fmt.Sprintf("end of %T", value), typed: true})
}
