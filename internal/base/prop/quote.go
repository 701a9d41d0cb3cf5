package prop

import (
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

// quotedLength keeps a message on one screen line or two.
const quotedLength = 80

// Quote returns a user's text as a message may show it: quoted, shortened, and hidden when it is secret.
func Quote(text string, secret bool) string {
	if secret {
		return Hidden
	}
	return strconv.Quote(printable.Shorten(credential.Redact(text), quotedLength))
}

// QuoteAll words a list of names that are not secret: "a", "b".
func QuoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Quote(name, false)
	}
	return strings.Join(quoted, ", ")
}

// Plural words a noun and its list: key "a", or keys "a", "b".
func Plural(noun string, names []string) string {
	if len(names) > 1 {
		noun += "s"
	}
	return noun + " " + QuoteAll(names)
}
