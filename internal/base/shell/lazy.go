package shell

import (
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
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
// where some such text is left on the faulty line, or does not plainly end on its own.
func withoutLazyText(text string, faultyLine int) (string, bool) {
	var out strings.Builder
	terminator, tabs, number := "", "", 0
	for line := range strings.Lines(text) {
		if number++; terminator != "" {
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
		isLazy := strings.Contains(line, "`") || strings.Contains(line, "${") || strings.Contains(line, "((") || strings.Contains(line, "$[")
		if opens > 0 || isLazy && (number == faultyLine || !parsesAlone(line)) {
			return "", false
		}
	}
	return out.String(), terminator == ""
}

// parsesAlone reports whether a line is whole, or lacks only the statements that go with it.
func parsesAlone(line string) bool {
	line = strings.TrimSpace(line)
	for _, frame := range [][2]string{{"", ""}, {"", "\n:\nfi"}, {"if :; then :\n", "\n:\nfi"}, {"", "\n:\ndone"}} {
		if _, err := syntax.NewParser().Parse(&depthGuard{strings.NewReader(frame[0] + line + frame[1])}, ""); err == nil {
			return true
		}
	}
	return false
}
