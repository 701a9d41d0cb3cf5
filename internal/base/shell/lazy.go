package shell

import (
	"regexp"
	"strings"
	"sync"
)

// lazyText is what bash only delimits when it reads a script: a backquoted command, a parameter expansion and
// arithmetic, each in a form whose end is beyond doubt.
var (
	lazyText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`[^`'\"\\\\\n#]*`|\\$\\{[^{}`'\"\\\\\n()]*\\}|\\$\\(\\([^()`'\"\\\\\n{#]*\\)\\)")
	})
	hereDocument = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^<])<<(-?) *(["']?)([A-Za-z_]\w*)(["']?)(?:[ \t\n;|>)]|$)`)
	})
)

// withoutLazyText empties a script's here-documents, and puts a plain word for its other lazy text. It reports false
// where some such text is left whose end only bash could tell.
func withoutLazyText(text string) (string, bool) {
	var out strings.Builder
	terminator, tabs := "", ""
	for line := range strings.Lines(text) {
		if terminator != "" {
			if strings.TrimLeft(strings.TrimSuffix(line, "\n"), tabs) == terminator {
				out.WriteString(line)
				terminator = ""
			}
			continue
		}
		if strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.ContainsAny(line, "'\"`$") {
			out.WriteString(line)
			continue
		}
		line = lazyText().ReplaceAllLiteralString(line, "$x")
		opens := strings.Count(strings.ReplaceAll(line, "<<<", ""), "<<")
		if match := hereDocument().FindStringSubmatch(line); match != nil && match[2] == match[4] && !strings.Contains(line, "#") {
			terminator, tabs, opens = match[3], strings.Repeat("\t", len(match[1])), opens-1
		}
		out.WriteString(line)
		if opens > 0 || strings.Contains(line, "`") || strings.Contains(line, "${") || strings.Contains(line, "((") || strings.Contains(line, "$[") {
			return out.String(), false
		}
	}
	return out.String(), terminator == ""
}
