package boot

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An excerpt shows the faulty token and what is known to be safe. No list of patterns knows every credential, so all
// other text is left out.

const leftOut = "…"

// safeWords are the syntax of scripts, YAML and MIME, and programs that help to recognise a line.
var safeWords = strings.Fields(`if then elif else fi for in while until do done case esac function { } ( ) [ ] [[ ]] ! ; ;; | || & && \ - --- = > >> <
	#!/bin/bash #!/bin/sh #cloud-config #cloud-boothook <powershell> </powershell> <script> </script>
	sudo set echo export cat curl wget aws sed mkdir yum dnf apt-get systemctl docker nodeadm /etc/eks/bootstrap.sh`)

var (
	// leadingName is a key or a variable, in one case or in camel case with no digit, as no random text is.
	leadingName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(\$?(?:[A-Za-z_.-]+|[A-Z][A-Z0-9_]*) ?=)(?:[^=]| )|([A-Za-z_.-]+:)(?: |$))`)
	})
	longFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^--[a-z][a-z0-9]*(?:-[a-z][a-z0-9]*)*(?:=|$)`) })
)

// excerpt returns a line with only its safe words, the tokens, and a quote or bracket at the column. It returns "" if
// that leaves nothing.
func excerpt(line string, column int, tokens []string) string {
	// More than is shown, and little enough that a flood of findings on one line stays cheap.
	const longest = 1024
	line = strings.TrimRight(line[:min(len(line), longest)], " \t\r\n")
	shown := safeBytes(line)
	for _, token := range tokens {
		if before, after, found := strings.Cut(line, token); found {
			// The quotes around it hide nothing.
			show(shown[len(strings.TrimRight(before, `"'`)) : len(line)-len(strings.TrimLeft(after, `"'`))])
		}
	}
	if characters := []rune(line); column >= 1 && column <= len(characters) && strings.ContainsRune("\"'`(){}[]<>", characters[column-1]) {
		shown[min(len(string(characters[:column-1])), len(line)-1)] = true
	}
	var out []byte
	hiding := false
	for i := range len(line) {
		switch isSpace := line[i] == ' ' || line[i] == '\t'; {
		case shown[i], isSpace && (!hiding || shown[i+1]):
			out, hiding = append(out, line[i]), false
		case !hiding:
			out, hiding = append(out, leftOut...), true
		}
	}
	if strings.TrimSpace(string(out)) == leftOut {
		return ""
	}
	return string(out)
}

func safeBytes(line string) []bool {
	shown := make([]bool, len(line))
	start := len(line) - len(strings.TrimPrefix(strings.TrimLeft(line, " \t"), "- "))
	if name := leadingName().FindStringSubmatchIndex(line[start:]); name != nil {
		show(shown[start : start+max(name[3], name[5])])
	}
	from := 0
	for word := range strings.FieldsSeq(line) {
		at := from + strings.Index(line[from:], word)
		if from = at + len(word); slices.Contains(safeWords, word) {
			show(shown[at:from])
		} else {
			show(shown[at : at+len(longFlag().FindString(word))])
		}
	}
	return shown
}

func show(bytes []bool) {
	for i := range bytes {
		bytes[i] = true
	}
}

// quotedIn returns the texts that a message quotes.
func quotedIn(message string) []string {
	var texts []string
	for at := strings.IndexByte(message, '"'); at >= 0; at = strings.IndexByte(message, '"') {
		quoted, _ := strconv.QuotedPrefix(message[at:])
		if text, err := strconv.Unquote(quoted); err == nil {
			texts = append(texts, text)
		}
		message = message[at+max(len(quoted), 1):]
	}
	return texts
}
