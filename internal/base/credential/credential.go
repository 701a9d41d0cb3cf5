// Package credential finds credentials in text, so that they can be reported and kept out of messages.
package credential

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
)

// Match is a credential at text[Start:End].
type Match struct {
	Kind       string
	Start, End int
	// Certain is set where the text's own form proves it, and not just the name that it is assigned to.
	Certain bool
}

// The two halves of an AWS key pair.
const (
	AWSKeyID     = "an AWS access key id"
	AWSSecretKey = "an AWS secret access key"
)

// Expressions are compiled on first use, to keep start-up short.
var compiled = sync.OnceValue(func() []*regexp.Regexp {
	expressions := make([]*regexp.Regexp, len(rules))
	for i, r := range rules {
		expressions[i] = regexp.MustCompile(r.pattern)
	}
	return expressions
})

// privateKey needs a body, since scripts also search for the header alone.
var privateKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[\w-]+: [^\n]*\n)*` +
		`([A-Za-z0-9+/]{20}(?:[A-Za-z0-9+/=\s]|\\n)*)`)
})

// Find returns the credentials in text, in order. References, slots and documentation examples are left out.
func Find(text string) []Match {
	return slices.DeleteFunc(candidates(text), func(m Match) bool { return !plausible(text[m.Start:m.End], m.Certain || m.Kind == AWSKeyID) })
}

// Redact replaces whatever might be a credential, which is more than Find reports. It keeps every line break.
func Redact(text string) string {
	var out strings.Builder
	done := 0
	text = redactEncoded(text)
	for _, m := range candidates(text) {
		if value := text[m.Start:m.End]; !isReference(value) {
			out.WriteString(text[done:m.Start] + "[redacted]" + strings.Repeat("\n[redacted]", strings.Count(value, "\n")))
			done = m.End
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// redactEncoded replaces each word of base64 that holds a credential.
func redactEncoded(text string) string {
	for offset, decoded := range unwrap.Embedded(text) {
		if len(Find(decoded)) > 0 {
			rest := strings.TrimLeft(text[offset:], "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=")
			return text[:offset] + "[redacted]" + redactEncoded(rest)
		}
	}
	return text
}

func candidates(text string) []Match {
	var found []Match
	if strings.Contains(text, "PRIVATE KEY") {
		for _, at := range privateKey().FindAllStringSubmatchIndex(text, -1) {
			found = append(found, Match{Kind: "a private key", Start: at[2], End: at[3], Certain: true})
		}
	}
	for line, i := range hintedLines(text) {
		for _, at := range compiled()[i].FindAllStringSubmatchIndex(text[line[0]:line[1]], -1) {
			found = append(found, Match{Kind: rules[i].kind, Start: line[0] + at[2], End: line[0] + at[3], Certain: rules[i].certain})
		}
	}
	slices.SortStableFunc(found, func(a, b Match) int { return a.Start - b.Start })
	var merged []Match
	for _, m := range found {
		last := len(merged) - 1
		if last < 0 || m.Start >= merged[last].End {
			merged = append(merged, m)
			continue
		}
		merged[last].End = max(merged[last].End, m.End)
		if m.Certain && !merged[last].Certain {
			merged[last].Kind, merged[last].Certain = m.Kind, true
		}
	}
	return merged
}

// isReference reports whether a value stands for one that is filled in or fetched later.
func isReference(value string) bool {
	for _, prefix := range []string{"$", "`", "<", "{{", "%", "(", "[redacted]", "[secret]", "…", `\$`} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	return false
}

// cmdletVerbs start the PowerShell commands that fetch or make a value.
var cmdletVerbs = []string{"get", "new", "read", "invoke", "convertto", "convertfrom", "import", "request", "receive", "select", "join", "generate", "use"}

func plausible(value string, certain bool) bool {
	if strings.Contains(value, "EXAMPLE") || strings.Contains(strings.ToUpper(value), "XXXXXXXX") {
		return false
	}
	if certain {
		return true
	}
	if isReference(value) || strings.ContainsAny(value, "()[]{}`") || strings.Contains(value, "://") {
		return false
	}
	lower := strings.ToLower(value)
	for _, prefix := range []string{"/", "./", "~/", "arn:", "ssm:", "os.", "process.", "env.", "-", "@"} {
		if strings.HasPrefix(lower, prefix) {
			return false
		}
	}
	if verb, _, isCommand := strings.Cut(lower, "-"); isCommand && slices.Contains(cmdletVerbs, verb) {
		return false
	}
	// Words, names and paths are settings (`token: required`, `SECRET=shop/db`); a credential mixes in more.
	hasLetter := strings.ContainsAny(lower, "abcdefghijklmnopqrstuvwxyz")
	isName := strings.Contains(value, "/") && lower == value
	mixesCase := len(value) >= 12 && value[1:] != lower[1:] && value != strings.ToUpper(value) && !strings.ContainsAny(value, "./")
	return hasLetter && !isName && (mixesCase || strings.ContainsAny(value, "0123456789!@#%^&*+"))
}
