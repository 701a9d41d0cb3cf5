// Package placeholder finds the slots of a template that nobody filled in user data. The same marks are ordinary text in
// scripts, markup and other tools' templates, so most of it is about when not to report.
package placeholder

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/boot"
)

// Slot is an unfilled slot.
type Slot struct {
	boot.Value
	Style  Style
	Likely bool
}

// Style is how a slot is written.
type Style int

// The styles.
const (
	// Marked is <NAME>, {{ name }}, __NAME__, %%NAME%% or @@NAME@@.
	Marked Style = iota
	// Dollar is ${name} or $(command) where no shell will expand it, or a variable that the script never sets.
	Dollar
	// InstanceData is a Jinja variable of cloud-init's.
	InstanceData
	// Escaped is $$name, which a template would have turned into $name.
	Escaped
	// Formatter is what Go prints for a missing value, and JavaScript for an object.
	Formatter
)

// maxSlots is more than anyone will read, and maxExamined more marks than 16 KB of markup holds.
const maxSlots, maxExamined = 50, 2000

var slots = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%!\w?\((?:MISSING\)|EXTRA |NOVERB\))|<no value>|\$\{AWS::\w+\}|\[object (?:Object|Promise)\]|<[A-Za-z][\w-]*(?: [A-Za-z][\w-]*){0,4}>|` +
		`\{\{-? *[A-Za-z_][\w.\[\]'"-]*(?: *\|[^{}]*)? *-?\}\}|\$\{[A-Za-z_][\w.\[\]-]*\}|\$\([a-z][^()]*\)|__[A-Z][A-Z0-9_]+__|%%[A-Z][A-Z0-9_]+%%|@@[A-Z][A-Z0-9_]+@@|` +
		`%\{~? *(?:(?:if|for) [^{}]*|else|endif|endfor) *~?\}`)
})

// In reports whether a value in a file that nothing expands holds a slot, which makes any other fault in it moot.
func In(value string) bool { return mayHold(value, true) && slots().MatchString(value) }

func mayHold(line string, dollars bool) bool {
	return strings.Contains(line, ">") && strings.Contains(line, "<") || dollars && strings.Contains(line, "$") ||
		strings.Contains(line, "{{") || strings.Contains(line, "%") || strings.Contains(line, "__") || strings.Contains(line, "@@") || strings.Contains(line, "[object ") || strings.Contains(line, "${AWS::")
}

// Find returns a part's slots, each text once.
func Find(part *boot.Part) []Slot { return shared(part) }

// OnLine reports whether a line of a part holds a slot, which explains any other fault there.
func OnLine(part *boot.Part, line int) bool {
	return slices.ContainsFunc(Find(part), func(s Slot) bool { return s.Line == line })
}

var shared = boot.PerPart(find)

func find(part *boot.Part) []Slot {
	if part.Spoilt || part.Kind == boot.Unrecognised && part.Number == 0 || part.Kind == boot.Directive {
		return nil
	}
	f := finder{part: part, seen: map[string]bool{}, literal: part.Kind == boot.NodeConfig || part.Kind == boot.TOML}
	number, inComment := 0, false
	for line := range strings.Lines(part.Body) {
		number++
		f.follow(line)
		if part.Kind == boot.WindowsTags || part.Kind == boot.PowerShell {
			wasInComment := inComment || strings.Contains(line, "<#")
			if inComment = wasInComment && !strings.Contains(line, "#>"); wasInComment {
				continue
			}
		}
		if mayHold(line, f.literal || f.failsAt(number)) && len(f.seen) < maxSlots && f.examined < maxExamined {
			f.scan(withoutComment(line), number)
		}
	}
	f.unsetVariables()
	f.unexpandedSettings()
	return f.found
}

type finder struct {
	part *boot.Part
	// literal is set for a part whose reader expands nothing.
	literal bool
	seen    map[string]bool
	found   []Slot
	zones   []zone
	// examined counts the marks that were weighed, slots or not.
	examined int
	// helpEnd is the line that ends the usage function or printed here-document that the scan is in.
	helpEnd string
}

func (f *finder) failsAt(line int) bool {
	if f.part.Kind == boot.CloudConfig && !f.part.Jinja {
		err := f.part.YAML().Err
		return err != nil && !err.Unsure && !err.Limit && err.Line == line
	}
	err := f.part.Script().Err
	return err != nil && err.Line == line
}

func withoutComment(line string) string {
	var quote byte
	for i := range len(line) {
		switch c := line[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t'):
			return line[:i]
		}
	}
	return line
}

func (f *finder) add(text string, line, column int, style Style, likely bool) {
	if f.seen[text] || len(f.seen) >= maxSlots {
		return
	}
	if f.seen[text] = true; style == Formatter || style == Escaped || !f.filledAtBoot(text) {
		f.found = append(f.found, Slot{Value: boot.Value{Position: f.part.At(line, column), Text: text}, Style: style, Likely: likely})
	}
}

// filledAtBoot reports whether some command of the document searches for or replaces the slot.
func (f *finder) filledAtBoot(text string) bool {
	name := strings.Trim(text, "<>{}$%@ ")
	for _, part := range f.part.Document.Parts {
		if part.Kind == boot.NodeConfig || part.Kind == boot.TOML {
			continue
		}
		for line := range strings.Lines(part.Body) {
			if strings.Contains(line, name) && isSubstitution(line, text) {
				return true
			}
		}
	}
	return false
}

func isSubstitution(line, text string) bool {
	for _, sign := range []string{"sed ", "awk ", "perl ", "grep ", "eplace", "-e ", "/" + text + "/", "|" + text + "|", "s@" + text + "@", "s#" + text + "#", "s," + text + ","} {
		// A URL has slashes around its host too.
		if strings.Contains(line, sign) && !strings.Contains(line, ":/"+sign) && (sign != "-e " || strings.HasPrefix(strings.TrimSpace(line), sign)) {
			return true
		}
	}
	return false
}

func (f *finder) scan(line string, number int) {
	for _, at := range slots().FindAllStringIndex(line, maxSlots) {
		f.examined++
		text, style := line[at[0]:at[1]], Marked
		// In these a slot cannot be anything else.
		zone := f.zoneOf(number)
		decisive := zone == checked || f.failsAt(number) || f.inBootstrap(line, number)
		var isSlot bool
		switch {
		case strings.HasPrefix(text, "%!") || text == "<no value>" || text[0] == '[':
			style, isSlot, decisive = Formatter, !isSubstitution(line, text), decisive || text[0] == '%'
		case strings.HasPrefix(text, "${AWS::"):
			// Only CloudFormation fills it, so it is no slot in a template that the script writes.
			style, isSlot = Dollar, !f.part.Document.Mentions("!Sub", "Fn::Sub")
		case text[0] == '<':
			isSlot = f.isAngleSlot(line, at[0], text, decisive) && (decisive || !f.isPrinted(line))
		case strings.HasPrefix(text, "%{"):
			isSlot = decisive || !f.part.Document.Mentions("terraform", "templatefile", "packer", ".tpl", ".tftpl")
		case text[0] == '{':
			style, isSlot = f.braces(line, text, decisive)
			decisive = decisive || style == InstanceData
		case text[0] == '$':
			// In a script, only a name that bash cannot parse, such as ${cluster.endpoint}.
			style, isSlot = Dollar, zone != free || text[1] == '{' && strings.Contains(text, ".") && f.failsAt(number)
		default:
			isSlot = decisive
		}
		if isSlot && (style == Formatter || zone != checked || !isQuotedName(line, text)) {
			f.add(text, number, len([]rune(line[:at[0]]))+1, style, !decisive)
		}
	}
}

func (f *finder) inBootstrap(line string, number int) bool {
	if strings.Contains(line, "-EKSClusterName") || strings.HasPrefix(strings.TrimSpace(line), "/etc/eks/bootstrap.sh ") {
		return true
	}
	for _, call := range f.part.Script().Calls {
		if call.Program == boot.BootstrapScript && len(call.Args) > 0 && call.Line <= number && number <= call.Args[len(call.Args)-1].Line {
			return true
		}
	}
	return false
}

// notSlots are upper-case words in angle brackets that other programs define: HTML without an end tag, fail2ban, Perl, vim.
var notSlots = []string{"HTML", "BODY", "HEAD", "META", "LINK", "INPUT", "IMG", "HOST", "ADDR", "STDIN", "DATA", "ESC", "TAB", "EOF", "NONE"}

func (f *finder) isAngleSlot(line string, start int, text string, decisive bool) bool {
	name := text[1 : len(text)-1]
	first, _, _ := strings.Cut(name, " ")
	if start > 0 && (line[start-1] == '<' || isLetter(line[start-1]) || line[start-1] == '?') {
		return false // a here-document, a generic type or a named group
	}
	lower := strings.ToLower(line)
	if strings.Contains(boot.LowerBody(f.part), "</"+strings.ToLower(first)) || strings.Contains(lower, "usage") {
		return false
	}
	if f.part.Kind == boot.WindowsTags && slices.Contains([]string{"powershell", "script", "persist"}, strings.ToLower(name)) {
		return false
	}
	if strings.Contains(name, " ") {
		// `sort <in >out` has a space before the bracket, but `a <b c>d` has none.
		return f.literal && decisive || strings.EqualFold(first, "your")
	}
	return decisive || len(name) > 2 && name == strings.ToUpper(name) && !slices.Contains(notSlots, name) ||
		strings.ContainsAny(name, "-_") && name == strings.ToLower(name) && !strings.HasPrefix(strings.TrimSpace(line), "#include")
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }

var (
	goTemplateWords = []string{"end", "else", "json", "println", "break", "continue", "now", "timestamp"}
	instanceData    = []string{"v1.", "ds.", "ds["}
)

func (f *finder) braces(line, text string, decisive bool) (Style, bool) {
	name, _, _ := strings.Cut(strings.Trim(text, "{}- "), " ")
	switch {
	case f.part.Jinja, slices.Contains(goTemplateWords, name), strings.HasPrefix(name, "range."), strings.Contains(line, "cloud-init query"), strings.Contains(line, "${"+text[1:]):
		return Marked, false
	case !f.literal && slices.ContainsFunc(instanceData, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return InstanceData, !rendersJinja(f.part)
	}
	// A script that runs another templating tool writes that tool's slots.
	return Marked, decisive || !runsTemplatingTool(f.part)
}

var (
	rendersJinja = boot.PerPart(func(part *boot.Part) bool {
		return part.Document.Mentions("cloud-init devel render") || strings.Contains(part.Body, "## template:")
	})
	runsTemplatingTool = boot.PerPart(func(part *boot.Part) bool {
		return part.Document.Mentions("ansible", "jinja", ".j2", "-template", "template:", "helm", "packer", "grafana", "mustache", "salt", ".tmpl", ".tpl")
	})
)
