package build

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// MIMEArgs describes an instance of any image with cloud-init.
type MIMEArgs struct {
	Parts []Part `required:"true" doc:"The parts, in order. An empty one is left out."`
}

// MIME writes a MIME document of the parts.
func MIME(args MIMEArgs, options Options) Result {
	j := job{Options: options}
	return j.finish(multipart(j.parts(args.Parts)), boot.Reader{})
}

// base64Line is the longest line that RFC 2045 allows in base64.
const base64Line = 76

// multipart writes the document itself, since mime/multipart ends lines in CRLF and promises no particular bytes.
func multipart(parts []part) document {
	if len(parts) == 0 {
		return nil
	}
	boundary := "PLUMBLINE"
	inUse := func(p part) bool { return strings.Contains(p.content.String(), "--"+boundary) }
	for n := 1; slices.ContainsFunc(parts, inUse); n++ {
		boundary = fmt.Sprintf("PLUMBLINE-%d", n)
	}
	d := document{{text: fmt.Sprintf("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=%q\n\n", boundary)}}
	for _, p := range parts {
		header, body := p.encode()
		d = append(d, passage{"--" + boundary + "\n" + header + "\n\n", fromValue(p.at)}, body)
	}
	return append(d, passage{text: "--" + boundary + "--\n"})
}

func (p part) encode() (header string, body passage) {
	header, content := "Content-Type: "+p.contentType, p.content.String()
	if serialize.PlainASCII(content) {
		// The line break before a boundary is not part of the content.
		return header, passage{content + "\n", p.content.trace}
	}
	// cloud-init damages anything else, whatever the charset says.
	if strings.HasPrefix(p.contentType, "text/") {
		header += `; charset="utf-8"`
	}
	var encoded strings.Builder
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(content)), base64Line) {
		fmt.Fprintf(&encoded, "%s\n", line)
	}
	// A finding does not say where under the base64 it lies.
	somewhere := func(int, string) source { return source{Place: p.at, hostKey: p.content.trace(1, "").hostKey} }
	return header + "\nContent-Transfer-Encoding: base64", passage{encoded.String(), somewhere}
}
