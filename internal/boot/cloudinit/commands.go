package cloudinit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// Script is the one script that cloud-init makes of runcmd or of bootcmd.
type Script struct {
	Text string

	// lines has the place in the part of each line of Text.
	lines []boot.Position
}

// At returns the place in the part of a line of the script, counted from 1.
func (s Script) At(line int) boot.Position { return s.lines[min(max(line, 1), len(s.lines))-1] }

// ScriptOf joins the commands under a key. A construct of the shell may span several.
func ScriptOf(part *boot.Part, key string) Script {
	var text strings.Builder
	var lines []boot.Position
	for _, item := range yamltree.Items(yamltree.Get(part.YAML().Root, key)) {
		command := commandOf(item)
		if text.WriteString(command + "\n"); text.Len() > unwrap.MaxUnzipped {
			return Script{} // only aliases could make it so long
		}
		for line := range strings.Count(command, "\n") + 1 {
			lines = append(lines, part.At(yamltree.LineOf(item, line+1), 0))
		}
	}
	return Script{Text: text.String(), lines: lines}
}

func (c *config) checkCommands(key string) {
	items := c.list(key)
	if len(items) == 0 {
		return
	}
	script := ScriptOf(c.part, key)
	if err := shell.Parse(script.Text).Err; err != nil && err.Certain && len(placeholder.Find(c.part)) == 0 {
		c.report(script.At(err.Line).Rule("command-syntax", key).Likely("this command does not parse"+c.part.Document.Detail(err.Text), "the shell will stop there", ""))
	}
	for _, item := range items {
		switch kind := yamltree.TypeOf(item); kind {
		case yamltree.String, yamltree.Null:
		case yamltree.List:
			c.checkWords(key, yamltree.Items(item))
		default:
			fix := "put the command in quotes"
			if kind == yamltree.Map {
				fix += ", since it holds a colon and a space"
			}
			c.report(c.at(item, "not-a-command", key).Finding(fmt.Sprintf("this %s entry is %s, not a command", key, kind), "cloud-init will run no command of "+key, fix))
		}
	}
}

// checkWords finds a word that YAML took for something else, which the command gets as Python prints it.
func (c *config) checkWords(key string, words []*yamltree.Node) {
	changed := slices.IndexFunc(words, func(word *yamltree.Node) bool {
		kind := yamltree.TypeOf(word)
		isOctal := kind == yamltree.Number && len(word.Value) > 2 && word.Value[0] == '0' && strings.Trim(word.Value, "01234567") == ""
		return kind == yamltree.Map || kind == yamltree.Boolean && word.Value != "True" && word.Value != "False" || isOctal
	})
	if changed >= 0 {
		c.report(c.at(words[changed], "retyped-word", key).Likely(fmt.Sprintf("a word of this %s entry is %s", key, yamltree.TypeOf(words[changed])),
			"the command will get other text, such as True for yes or 493 for 0755", "put the word in quotes"))
	}
}

// commandOf writes an entry as a shell command. A list is its words.
func commandOf(item *yamltree.Node) string {
	if yamltree.TypeOf(item) == yamltree.Map {
		return ":"
	}
	var command strings.Builder
	command.WriteString(yamltree.Text(item))
	for _, word := range yamltree.Items(item) {
		if command.Len() <= unwrap.MaxUnzipped {
			command.WriteString("'" + strings.ReplaceAll(word.Value, "'", `'\''`) + "' ")
		}
	}
	return command.String()
}
