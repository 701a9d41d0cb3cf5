package userdata

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// MIME returns base64 user data for any image with cloud-init: a MIME document of the parts, in order.
func MIME(parts ...Part) pulumi.StringOutput {
	return build("MIME", probe.Unknown, parts, func(given resolve.Value) (string, error) {
		parts, err := readParts(given)
		return multipart(parts), err
	})
}

// base64Line is the longest line that RFC 2045 allows in base64.
const base64Line = 76

// multipart writes the document itself, since mime/multipart ends lines in CRLF and promises no particular bytes.
func multipart(parts []part) string {
	if len(parts) == 0 {
		return ""
	}
	boundary := "PLUMBLINE"
	inUse := func(p part) bool { return strings.Contains(p.content, "--"+boundary) }
	for n := 1; slices.ContainsFunc(parts, inUse); n++ {
		boundary = fmt.Sprintf("PLUMBLINE-%d", n)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=%q\n\n", boundary)
	for _, p := range parts {
		fmt.Fprintf(&out, "--%s\nContent-Type: %s", boundary, p.contentType)
		if serialize.PlainASCII(p.content) {
			// The line break before a boundary is not part of the content.
			fmt.Fprintf(&out, "\n\n%s\n", p.content)
			continue
		}
		// cloud-init damages anything else, whatever the charset says.
		if strings.HasPrefix(p.contentType, "text/") {
			out.WriteString(`; charset="utf-8"`)
		}
		out.WriteString("\nContent-Transfer-Encoding: base64\n\n")
		for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(p.content)), base64Line) {
			fmt.Fprintf(&out, "%s\n", line)
		}
	}
	fmt.Fprintf(&out, "--%s--\n", boundary)
	return out.String()
}
