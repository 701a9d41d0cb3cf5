package prop

import (
	"strconv"

	"github.com/plumbline-iac/plumbline/internal/credential"
	"github.com/plumbline-iac/plumbline/internal/printable"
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
