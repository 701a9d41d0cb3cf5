package placeholder

import (
	"regexp"
	"strings"
	"sync"
)

// This file recognises text that a script only shows to people, where <name> stands for what they should type.

var (
	helpFunction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:function +)?[\w-]*(?:usage|help)[\w-]* *(?:\(\))? *\{?$`)
	})
	// printedDocument goes to the terminal, or to the message that greets a login.
	printedDocument = sync.OnceValue(func() *regexp.Regexp {
		const shown = `(?: *(?:1?>&2|>>? */etc/(?:motd|issue)\S*))?`
		return regexp.MustCompile(`^cat` + shown + ` *<<-? *["']?(\w+)["']?` + shown + `$`)
	})
	printer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|^- |[;&|{)] *|\b(?:then|else|do) )(?:echo|printf|logger|log\w*|die|fail|error|warn\w*|info|throw|Write-(?:Host|Output|Warning|Error)) +` +
			`(?:-\w+ +)*(?:"[^"]*"|'[^']*')(?: *(?:1?>&2|>>? */etc/(?:motd|issue)))? *(?:$|;|&&)`)
	})
)

// follow notes where help text starts and ends.
func (f *finder) follow(line string) {
	if f.helpEnd != "" {
		if strings.TrimSpace(line) == f.helpEnd {
			f.helpEnd = ""
		}
		return
	}
	line = strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(line, "cat"):
		if match := printedDocument().FindStringSubmatch(line); match != nil {
			f.helpEnd = match[1]
		}
	case (strings.HasSuffix(line, "{") || strings.HasSuffix(line, "()")) && helpFunction().MatchString(line):
		f.helpEnd = "}"
	}
}

func (f *finder) isPrinted(line string) bool {
	return f.helpEnd != "" || printer().MatchString(strings.TrimSpace(line))
}
