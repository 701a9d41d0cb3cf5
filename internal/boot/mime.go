package boot

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
)

// Limits on what is split. Real user data has one level and a handful of parts.
const (
	MaxDepth = 8
	MaxParts = 500
)

// MIME is what is known of a document's framing.
type MIME struct {
	// HasVersion is cloud-init's test: the header is within the first 4096 bytes.
	HasVersion bool
	Multipart  bool
	// Boundaries are those of the document and of the multiparts within it.
	Boundaries []string
	Flaws      []Flaw
}

// Flaw is a fault in the framing, at a line of the document.
type Flaw struct {
	Line       int
	Fault, Fix string
	Hurts      Hurts
}

// Hurts says which readers a flaw stops.
type Hurts int

const (
	// Everyone means that no part runs.
	Everyone Hurts = iota
	// Strict readers, such as nodeadm, give up. cloud-init forgives it.
	Strict
	// OnePart is lost.
	OnePart
	// Checker means that the document is past a limit of this package.
	Checker
)

// Whole reports whether every part could be found.
func (m *MIME) Whole() bool {
	return m == nil || !slices.ContainsFunc(m.Flaws, func(f Flaw) bool { return f.Hurts != Strict })
}

func looksLikeMIME(text string) bool {
	text = strings.TrimSpace(text)
	if hasPrefixFold(text, "mime-version:") || hasPrefixFold(text, "content-type:") || HidesMIME(text) && marked(text) == Unrecognised {
		return true
	}
	first, _, _ := strings.Cut(text, "\n")
	head, _, _ := strings.Cut(strings.ReplaceAll(text[:min(len(text), 4096)], "\r", ""), "\n\n")
	return isHeader(first) && !strings.HasPrefix(first, "#") && strings.Contains(strings.ToLower(head), "\ncontent-type: multipart/")
}

// splitMIME frames the parts as forgivingly as cloud-init does, since mime/multipart gives no positions and stops at the
// first fault. The standard library then has the last word on what a strict reader refuses, since nodeadm uses it.
func (d *Document) splitMIME() {
	const version = "mime-version:"
	d.MIME = &MIME{HasVersion: hasPrefixFold(d.Text, version) || strings.Contains(strings.ToLower(d.Text[:min(len(d.Text), 4096)]), version)}
	if strings.TrimLeft(d.Text, " \t\r\n") != d.Text {
		d.flaw(1, Everyone, "white space stands before the first MIME header", "start the text with the header, and do not indent it")
		return
	}
	// To both readers, a line with a colon may pass for a header.
	if first, _, _ := strings.Cut(d.Text, "\n"); strings.HasPrefix(first, "#") && !isHeader(first) {
		hurts := Everyone
		if strings.Contains(first, ":") {
			hurts = OnePart
		}
		d.flaw(1, hurts, "a comment stands before the first MIME header", "remove it, or move it into a part")
		return
	}
	lines := slices.AppendSeq(make([]string, 0, strings.Count(d.Text, "\n")+1), strings.Lines(d.Text))
	d.entity(lines, 1, 0)
	if !d.MIME.Multipart || !d.MIME.Whole() || len(d.MIME.Flaws) == 0 && !d.Has(NodeConfig) && d.Reader.Merger != Karpenter {
		return
	}
	read, err := readStrictly(d.Text, d.Reader.Merger == Karpenter)
	switch {
	case err != nil && len(d.MIME.Flaws) == 0:
		line := 1
		if read > 0 && read <= len(d.Parts) {
			line = d.Parts[min(read, len(d.Parts)-1)].Line - 1
		}
		d.flaw(line, Strict, "the MIME framing is malformed", "check the headers and boundary lines up to here")
	case err == nil:
		// A strict reader may also run on past a boundary without failing.
		d.MIME.Flaws = slices.DeleteFunc(d.MIME.Flaws, func(f Flaw) bool {
			return f.Fault != swallowedBody && (f.Fault != mixedLineEnds || read >= len(d.Parts) || len(d.MIME.Boundaries) > 1)
		})
	}
}

// readStrictly returns how many parts the standard library opens, used as nodeadm uses it or as Karpenter does.
func readStrictly(text string, asKarpenter bool) (read int, err error) {
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return 0, err
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	for reader := multipart.NewReader(message.Body, parameters["boundary"]); err == nil; {
		var part *multipart.Part
		if part, err = reader.NextPart(); err == io.EOF || asKarpenter && errors.Is(err, io.EOF) { //nolint:errorlint // to nodeadm a wrapped EOF is a missing delimiter
			return read, nil
		} else if err != nil {
			break
		}
		if read++; asKarpenter {
			_, err = io.Copy(io.Discard, part)
		}
		if asKarpenter || part.Header.Get("Content-Type") == "" {
			continue
		}
		var mediaType string
		if mediaType, _, err = mime.ParseMediaType(part.Header.Get("Content-Type")); mediaType == NodeConfigType {
			_, readErr := io.Copy(io.Discard, part)
			err = errors.Join(err, readErr)
		}
	}
	return read, err
}

func (d *Document) flaw(line int, hurts Hurts, fault, fix string) {
	// Beyond a few, only a flaw of another kind tells anything new.
	if len(d.MIME.Flaws) < 20 || !slices.ContainsFunc(d.MIME.Flaws, func(f Flaw) bool { return f.Hurts == hurts }) {
		d.MIME.Flaws = append(d.MIME.Flaws, Flaw{Line: line, Fault: fault, Fix: fix, Hurts: hurts})
	}
}

// longestHeader is well past any Content-Type, the only long header that is read.
const longestHeader = 4096

const (
	swallowedBody = "no blank line follows the part's headers, so its first lines are read as headers"
	mixedLineEnds = "this boundary's line breaks are not those of the first, as one is CRLF and the other LF"
)

func isHeader(line string) bool {
	name, _, found := strings.Cut(line, ":")
	return found && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) || strings.HasPrefix(line, "From ")
}

// headers reads a header block that starts on line first, and returns how many lines it and its blank line take.
func (d *Document) headers(lines []string, first int) (textproto.MIMEHeader, int) {
	header, last := textproto.MIMEHeader{}, ""
	for i, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		switch {
		case strings.TrimRight(line, "\r\n") == "":
			return header, i + 1
		case last != "" && (line[0] == ' ' || line[0] == '\t'):
			if len(header.Get(last)) < longestHeader {
				header.Set(last, header.Get(last)+" "+strings.TrimSpace(line))
			}
		case name == "apiVersion" || name == "kind":
			d.flaw(first+i, Strict, swallowedBody, "add one")
			return header, i
		case isHeader(line) && !strings.HasPrefix(line, "--"):
			last = name
			header.Add(name, strings.TrimSpace(value))
		default:
			d.flaw(first+i, Strict, "no blank line follows the headers", "add one before this line")
			return header, i
		}
	}
	return header, len(lines)
}

func (d *Document) entity(lines []string, first, depth int) {
	header, skip := d.headers(lines, first)
	declared := header.Get("Content-Type")
	mediaType, parameters, err := mime.ParseMediaType(declared)
	if err != nil && declared != "" {
		mediaType, _, _ = strings.Cut(strings.ToLower(declared), ";")
		_, boundary, _ := strings.Cut(declared, "boundary=")
		boundary, _, _ = strings.Cut(boundary, ";")
		mediaType, parameters = strings.TrimSpace(mediaType), map[string]string{"boundary": strings.Trim(boundary, `" `)}
		at := slices.IndexFunc(lines, func(line string) bool { return hasPrefixFold(line, "content-type") })
		d.flaw(first+max(at, 0), Strict, "the Content-Type header is malformed", "put each parameter's value in double quotes")
	}
	switch {
	case len(d.Parts) >= MaxParts:
	case !strings.HasPrefix(mediaType, "multipart/"):
		d.leaf(header, mediaType, strings.Join(lines[skip:], ""), first+skip, depth)
	case depth >= MaxDepth:
		d.flaw(first, Checker, "MIME parts nest more than 8 deep", "flatten them")
	default:
		d.MIME.Multipart, d.MIME.Boundaries = true, append(d.MIME.Boundaries, parameters["boundary"])
		d.parts(lines[skip:], first+skip, depth, parameters["boundary"])
	}
}

func (d *Document) parts(lines []string, first, depth int, boundary string) {
	delimiter, start, nests := "--"+boundary, -1, false
	crlf := false
	for i, line := range lines {
		line = strings.TrimRight(line, " \t\r\n")
		closes := strings.HasPrefix(line, delimiter+"--")
		if boundary == "" || line != delimiter && !closes {
			nests = nests || strings.Contains(line, "boundary=")
			if start >= 0 && !nests && i+1 < len(lines) && isStrayBoundary(line, lines[i+1]) {
				d.flaw(first+i, OnePart, "this line is not the declared boundary, so the next part becomes text of the one before", "write "+d.Quote(delimiter)+" here, with no indent")
			}
			continue
		}
		if start < 0 {
			crlf = strings.HasSuffix(lines[i], "\r\n")
		} else {
			d.compareLineEnds(first+i, lines[i-1], lines[i], crlf)
			d.entity(lines[start:i], first+start, depth+1)
		}
		if len(d.Parts) >= MaxParts {
			d.flaw(first+i, Checker, "it has 500 MIME parts or more", "join them")
			return
		}
		if closes && start >= 0 {
			if line != delimiter+"--" {
				d.flaw(first+i, Strict, "text follows the closing boundary on its line", "remove it")
			}
			return
		}
		if !closes {
			start, nests = i+1, false
		}
	}
	if start < 0 {
		d.flaw(max(first-1, 1), Everyone, "no line opens a part with the declared boundary", "start each part with "+d.Quote(delimiter)+", with no indent")
		return
	}
	if start < len(lines) {
		d.entity(lines[start:], first+start, depth+1)
	}
	d.flaw(first+len(lines)-1, Strict, "the closing boundary is missing", "end with "+d.Quote(delimiter+"--"))
}

// compareLineEnds follows the standard library, which wants the first boundary's line break around every other.
func (d *Document) compareLineEnds(number int, before, boundary string, crlf bool) {
	differs := strings.HasSuffix(boundary, "\n") && strings.HasSuffix(boundary, "\r\n") != crlf || crlf && !strings.HasSuffix(before, "\r\n")
	if differs && !slices.ContainsFunc(d.MIME.Flaws, func(f Flaw) bool { return f.Fault == mixedLineEnds }) {
		d.flaw(number, Strict, mixedLineEnds, "use one kind of line break throughout")
	}
}

func isStrayBoundary(line, next string) bool {
	if !strings.HasPrefix(strings.TrimSpace(line), "--") {
		return false
	}
	name, value, _ := strings.Cut(strings.ToLower(next), ":")
	value, _, _ = strings.Cut(value, ";")
	kind, known := ContentTypes[strings.TrimSpace(value)]
	return strings.TrimSpace(name) == "content-type" && known && kind != Unrecognised
}

func (d *Document) leaf(header textproto.MIMEHeader, mediaType, body string, line, depth int) {
	part := &Part{Document: d, Number: len(d.Parts) + 1, ContentType: mediaType, Header: header, Line: line, Nested: depth > 1, length: len(body)}
	decoded, isBase64 := unwrap.Base64(strings.TrimSpace(body))
	switch encoding := strings.ToLower(header.Get("Content-Transfer-Encoding")); {
	// nodeadm ignores the header, and tries.
	case isBase64 && (encoding == "base64" || mediaType == NodeConfigType):
		body, part.Encoded = decoded, true
	case encoding == "base64" && mediaType != NodeConfigType:
		// Python's decoder passes over what it does not know.
		if body, part.Encoded = unwrap.Base64(strings.Join(strings.Fields(body), "")); !part.Encoded {
			part.Spoilt = true
			d.flaw(line, OnePart, "the part is declared base64, but does not decode", "encode it, or remove Content-Transfer-Encoding")
		}
	case encoding == "quoted-printable":
		if unquoted, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body))); err == nil {
			body, part.Encoded = string(unquoted), true
		}
	}
	body, gzipped, damage := d.gunzip(body)
	switch damage {
	case TooLarge:
		d.flaw(line, Checker, "the parts decompress to more than 1 MiB", "fetch large files at boot")
	case BadGzip:
		d.flaw(line, OnePart, "the part's gzip data is corrupt", "compress it again")
	}
	part.Spoilt = part.Spoilt || damage != Intact
	part.Body, part.BOM = strings.CutPrefix(body, byteOrderMark)

	if gzipped && (strings.Contains(mediaType, "zip") || strings.Contains(mediaType, "compress")) {
		mediaType = ""
	}
	part.Kind = KindOf(mediaType, part.Body)
	d.add(part)
}
