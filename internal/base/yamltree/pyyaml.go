package yamltree

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// PyYAML and go-yaml descend from one scanner, and differ over tabs and a few escapes. Each of those is hidden from
// go-yaml behind a noncharacter, and judged afterwards by the kind of scalar that it came to lie in.
const (
	hiddenTab       = "\ufdd0"
	hiddenBackslash = "\ufdd1"
)

var (
	hide = strings.NewReplacer(`\\`, `\\`, "\t", hiddenTab, "\\\t", hiddenBackslash+hiddenTab, `\/`, hiddenBackslash+"/", `\'`, hiddenBackslash+"'")
	// A pair of surrogates is how JSON writers spell an emoji.
	surrogate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(\\|u[dD][89a-fA-F][[:xdigit:]]{2})`) })
	bareKey   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\[,]\s*\?\s*[\],:]`) })
	reveal    = strings.NewReplacer(hiddenTab, "\t", hiddenBackslash, `\`)
	unescape  = strings.NewReplacer(hiddenBackslash+"/", "/", hiddenBackslash+hiddenTab, "\t")
)

// ParsePyYAML reads a text as PyYAML's safe loader does, which is how cloud-init reads it.
func ParsePyYAML(text string) Tree {
	hidden := hide.Replace(text)
	if strings.Contains(hidden, `\u`) {
		hidden = surrogate().ReplaceAllStringFunc(hidden, func(escape string) string {
			if escape == `\\` {
				return escape
			}
			return hiddenBackslash + escape[1:]
		})
	}
	tree := Parse(hidden)
	if tree.trailing != nil {
		tree.Err = tree.trailing
	}
	if tree.Err != nil {
		return Tree{Err: weigh(tree.Err, text)}
	}
	if tree.Root != nil {
		if err := (&loader{text: text, anchors: map[string]bool{}}).load(tree.Root, false); err != nil {
			return Tree{Err: err}
		}
	}
	return tree
}

// weigh says what an error of go-yaml's means for PyYAML.
func weigh(err *Error, text string) *Error {
	lines := strings.Split(text, "\n")
	switch line := lines[min(err.Line, len(lines))-1]; {
	case strings.HasPrefix(err.Text, "unknown anchor"):
		// Some appliances put their own anchors before the text.
		err.Unsure, err.Fix = true, "define the anchor first, or put the text in quotes"
	case strings.Contains(line, "\t"):
		err.Fix = "use spaces, not tabs"
	case strings.HasPrefix(err.Text, "did not find expected ','"):
		// Only PyYAML ends a key at a colon that a bracket follows, and takes a ? with no key after it.
		err.Unsure = strings.Contains(text, ":[") || strings.Contains(text, ":{") || bareKey().MatchString(text)
	case strings.Contains(err.Text, "directive") || strings.Contains(err.Text, "incompatible YAML"):
		err.Unsure = true
	}
	return err
}

// loader takes the steps of PyYAML's that follow parsing.
type loader struct {
	text    string
	anchors map[string]bool
}

func refuse(node *Node, text, fix string) *Error {
	return &Error{Text: text, Fix: fix, Line: node.Line}
}

const quoteIt = "put the text in quotes"

// tagKinds are the tags that the safe loader can construct, and cloud-init's own.
var tagKinds = map[string]yaml.Kind{
	"!!str": yaml.ScalarNode, "!!python/unicode": yaml.ScalarNode, "!!binary": yaml.ScalarNode, "!!null": yaml.ScalarNode, "!!bool": yaml.ScalarNode,
	"!!int": yaml.ScalarNode, "!!float": yaml.ScalarNode, "!!timestamp": yaml.ScalarNode, "!!merge": yaml.ScalarNode,
	"!!seq": yaml.SequenceNode, "!!omap": yaml.SequenceNode, "!!pairs": yaml.SequenceNode, "!!map": yaml.MappingNode, "!!set": yaml.MappingNode,
}

func (l *loader) load(node *Node, isKey bool) *Error {
	if l.anchors[node.Anchor] {
		return refuse(node, "the anchor &"+node.Anchor+" is defined twice", "rename one")
	} else if node.Anchor != "" {
		l.anchors[node.Anchor] = true
	}
	if node.Style&yaml.TaggedStyle != 0 && tagKinds[node.Tag] != node.Kind {
		return refuse(node, "cloud-init cannot read the tag "+node.Tag+" here", "write the value itself, or "+quoteIt)
	}
	if isKey && Resolve(node).Kind != yaml.ScalarNode {
		return refuse(node, "a key is "+string(TypeOf(node)), quoteIt)
	}
	if node.Kind == yaml.ScalarNode {
		return l.scalar(node, isKey)
	}
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if node.Style&yaml.FlowStyle != 0 && isPlain(child) && strings.HasSuffix(child.Value, ":") {
			if node.Kind == yaml.MappingNode && !isKey {
				return refuse(child, "a value in braces ends in a colon", quoteIt)
			}
			endKeyAtColon(child, isKey)
		}
		if err := l.load(child, isKey); err != nil {
			return err
		}
		if node.Kind == yaml.MappingNode && !isKey && node.Content[i-1].Tag == "!!merge" && !mergeable(child) {
			return refuse(child, "<< takes a mapping or a list of them", quoteIt)
		}
	}
	return nil
}

func isPlain(node *Node) bool {
	return node.Kind == yaml.ScalarNode && node.Style&^yaml.TaggedStyle == 0
}

// endKeyAtColon reads [app:] and {app:} as PyYAML does: the colon ends a key.
func endKeyAtColon(node *Node, isKey bool) {
	node.Value = strings.TrimSuffix(node.Value, ":")
	if !isKey {
		key := *node
		*node = Node{Kind: yaml.MappingNode, Line: key.Line, Column: key.Column, Content: []*Node{&key, {Kind: yaml.ScalarNode, Line: key.Line}}}
	}
}

func mergeable(node *Node) bool {
	return TypeOf(node) == Map || TypeOf(node) == List && !slices.ContainsFunc(Items(node), func(item *Node) bool { return TypeOf(item) != Map })
}

func (l *loader) scalar(node *Node, isKey bool) *Error {
	switch {
	case isPlain(node) && strings.Contains(node.Value, hiddenTab):
		err := refuse(node, "a tab stands outside quotes", "use spaces, or "+quoteIt)
		err.Line += max(0, slices.IndexFunc(strings.Split(l.text, "\n")[min(node.Line-1, strings.Count(l.text, "\n")):], func(line string) bool { return strings.Contains(line, "\t") }))
		return err
	case node.Style&yaml.DoubleQuotedStyle != 0 && strings.Contains(node.Value, hiddenBackslash+"'"):
		return refuse(node, `\' is no escape between double quotes`, "remove the backslash")
	case node.Style&yaml.DoubleQuotedStyle != 0:
		node.Value = unescape.Replace(node.Value)
	}
	if strings.ContainsAny(node.Value, hiddenTab+hiddenBackslash) {
		node.Value = reveal.Replace(node.Value)
	}
	if node.Style&yaml.TaggedStyle != 0 && !fitsTag(node) {
		err := refuse(node, "the value does not fit its tag "+node.Tag, "mend the value, or remove the tag")
		// Python converts more than YAML spells.
		err.Unsure = true
		return err
	}
	if node.Style != 0 {
		return nil
	}
	node.Tag, node.Style = implicitTag(node.Value), yaml.TaggedStyle
	switch {
	case !isKey && (node.Value == "=" || node.Value == "<<"):
		return refuse(node, node.Value+" by itself is not text", quoteIt)
	case node.Tag == "!!timestamp" && !dateExists(node.Value):
		return refuse(node, node.Value+" has the form of a date, but is none", quoteIt)
	}
	return nil
}

// Numbers and dates are those of YAML 1.1, where 1e3 and 0o7 are text and 12:30 is a number.
var (
	number = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-+]?(?:0b[01_]+|0x[[:xdigit:]_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*|\.(?:inf|Inf|INF)|` +
			`\d[\d_]*(?:\.[\d_]*(?:[eE][-+]\d+)?|(?::[0-5]?\d)+\.[\d_]*))|\.\d[\d_]*(?:[eE][-+]\d+)?|\.(?:nan|NaN|NAN))$`)
	})
	date = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]| +)\d\d?:\d\d:\d\d(?:\.\d*)?(?: *(?:Z|[-+]\d\d?(?::\d\d)?))?)$`)
	})
)

func implicitTag(text string) string {
	switch {
	case slices.Contains([]string{"", "~", "null", "Null", "NULL"}, text):
		return "!!null"
	case text == "<<":
		return "!!merge"
	case len(text) > 1 && (slices.Contains(trueWords, text) || slices.Contains(falseWords, text)):
		return "!!bool"
	case !strings.ContainsAny(text[:1], "+-.0123456789"):
	case number().MatchString(text):
		return "!!float"
	case date().MatchString(text):
		return "!!timestamp"
	}
	return "!!str"
}

func fitsTag(node *Node) bool {
	switch node.Tag {
	case "!!binary":
		return IsPythonBase64(node.Value)
	case "!!int", "!!float":
		return implicitTag(node.Value) == "!!float"
	case "!!bool", "!!timestamp":
		return implicitTag(node.Value) == node.Tag
	}
	return true
}

// IsPythonBase64 reports whether Python decodes a text, which it does by passing over any ASCII that is not base64.
func IsPythonBase64(text string) bool {
	digits := 0
	for _, r := range text {
		if r > unicode.MaxASCII {
			return false
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' || r == '/' {
			digits++
		}
	}
	padding := (4 - digits%4) % 4
	return padding < 3 && strings.Count(text, "=") >= padding
}

func dateExists(text string) bool {
	if end := strings.IndexAny(text, "Tt "); end >= 0 {
		text = text[:end]
	}
	day, err := time.Parse("2006-1-2", text)
	return err == nil && day.Year() > 0
}
