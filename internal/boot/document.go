package boot

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
)

// MaxSize is EC2's limit, in bytes after base64 is undone and before gzip is.
const MaxSize = 16384

// Document is one property's user data.
type Document struct {
	URN   string
	Node  prop.Node
	Takes compute.Takes
	// Holder has the settings beside it, and Image is the AMI among them.
	Holder, Image prop.Node
	// Role is that of the resource, and Reader what the resource alone tells. A template's users tell more.
	Role   compute.Role
	Reader Reader

	// Unknown says why the value could not be read at all.
	Unknown string
	// Size is what EC2 counts.
	Size int
	// Plain is set where the value was not base64, and Doubled where it was base64 once more than its property takes.
	Plain, Doubled, Gzipped bool
	// Damage is what stopped the decoding; Parts is then empty.
	Damage Damage

	// Text is the decoded whole, without a byte order mark.
	Text string
	BOM  bool
	// MIME is nil for a bare document, which is one part with number 0.
	MIME  *MIME
	Parts []*Part
	// Outputs are the stringified Outputs in Text.
	Outputs []stringified.Match

	budget *unwrap.Budget
	whole  *Part
}

// Damage is a reason that decoding stopped.
type Damage int

// The kinds of damage.
const (
	Intact Damage = iota
	// BadBase64 was meant as base64, but is not the standard kind.
	BadBase64
	BadGzip
	// GzipAsText went through a string, and has lost its bytes.
	GzipAsText
	UTF16
	Binary
	// TooLarge decompresses to, or is, more than unwrap.MaxUnzipped.
	TooLarge
)

const byteOrderMark = "\ufeff"

// Split returns the parts of a text: those of a MIME document, or the whole as one. It undoes no base64 around the text.
func Split(text string) *Document {
	d := &Document{budget: unwrap.NewBudget(unwrap.MaxUnzipped), Size: len(text)}
	d.Text, d.BOM = strings.CutPrefix(text, byteOrderMark)
	return d.read()
}

func (d *Document) decode(budget *unwrap.Budget) *Document {
	d.budget = budget
	node, value := d.Node, d.Node.Str()
	switch {
	case node.Unknown():
		d.Unknown = node.WhyUnknown()
	case d.Takes == compute.Text && len(value) == 40 && strings.Trim(value, "0123456789abcdef") == "":
		d.Unknown = "the value is the hash that the provider keeps for imported user data"
	case d.Role == compute.CloudInitConfig && d.Holder.Get("contentType").Unknown():
		d.Unknown = "the part's type is not known yet"
	default:
		d.unwrap(value)
	}
	return d.read()
}

func (d *Document) read() *Document {
	d.whole = &Part{Document: d, Body: d.Text, Line: 1, length: len(d.Text)}
	if d.Readable() {
		d.Outputs = stringified.Find(d.Text)
		d.split()
	}
	return d
}

func (d *Document) unwrap(value string) {
	data, isBase64 := unwrap.Base64(value)
	if !isBase64 || d.Takes == compute.Verbatim {
		data, d.Plain = value, true
	}
	d.Size = len(data)
	if inner, again := unwrap.Base64(data); again && (unwrap.IsGzip(inner) || isText(inner) && strings.ContainsAny(inner, " \n#<[{")) {
		data, d.Doubled = inner, true
	}
	switch {
	case d.Plain && d.TakesBase64() && meantAsBase64(value):
		d.Size, d.Damage = len(value)*3/4, BadBase64
		return
	case d.Plain && !d.Doubled && unwrap.IsGzip(data), strings.HasPrefix(data, "\x1f\ufffd"), strings.HasPrefix(data, "\x1f\u008b"):
		d.Damage = GzipAsText
		return
	}
	data, d.Gzipped, d.Damage = d.gunzip(data)
	switch {
	case d.Damage != Intact:
	case len(data) > unwrap.MaxUnzipped:
		d.Damage = TooLarge
	case strings.HasPrefix(data, "\xff\xfe"), strings.HasPrefix(data, "\xfe\xff"), strings.HasPrefix(data, "#\x00"):
		d.Damage, d.Text = UTF16, data
	// EC2Launch v2 takes one.
	case strings.HasPrefix(data, "PK\x03\x04") && d.Reader.Family == Windows:
		d.Unknown = "it is a zip archive, which Plumbline does not open"
	// A script may carry a binary payload.
	case !isText(data) && !strings.HasPrefix(data, "#!"):
		d.Damage, d.Text = Binary, data
	default:
		d.Text, d.BOM = strings.CutPrefix(data, byteOrderMark)
	}
}

func (d *Document) gunzip(data string) (unzipped string, gzipped bool, damage Damage) {
	if !unwrap.IsGzip(data) {
		return data, false, Intact
	}
	unzipped, err := d.budget.Gunzip(data)
	switch {
	case errors.Is(err, unwrap.ErrTooLarge):
		return "", true, TooLarge
	case err != nil:
		return "", true, BadGzip
	}
	return unzipped, true, Intact
}

func isText(data string) bool { return utf8.ValidString(data) && !strings.Contains(data, "\x00") }

// meantAsBase64 recognises the URL-safe alphabet, missing padding, stray spaces, and Python's b'...'.
func meantAsBase64(value string) bool {
	value = strings.TrimSpace(value)
	if inner, isBytes := strings.CutPrefix(value, "b'"); isBytes {
		value = strings.TrimSuffix(inner, "'")
	}
	first, _, _ := strings.Cut(value, "\n")
	return len(first) >= 16 && !strings.Contains(first[:16], " ") &&
		strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=-_ \r\n") == "" &&
		!strings.Contains(strings.TrimRight(value, "=\r\n"), "=")
}

// TakesBase64 reports whether the property's value must be base64.
func (d *Document) TakesBase64() bool {
	return d.Takes == compute.Base64 || d.Takes == compute.ProbablyBase64
}

// Readable reports whether the document was decoded.
func (d *Document) Readable() bool { return d.Unknown == "" && d.Damage == Intact }

// Quote returns text from the document as a message may show it.
func (d *Document) Quote(text string) string { return prop.Quote(text, d.Node.Secret()) }

// Detail returns a parser's words for a message, or nothing if they could quote a secret.
func (d *Document) Detail(words string) string {
	if d.Node.Secret() {
		return ""
	}
	return ": " + words
}

// Finding returns a finding about the document as a whole.
func (d *Document) Finding(fault, effect, fix string) check.Finding {
	return check.Finding{URN: d.URN, Path: d.Node.Path(), Fault: fault, Effect: effect, Fix: fix}
}

// Fault is Finding with the rule that it breaks.
func (d *Document) Fault(rule, fault, effect, fix string) check.Finding {
	finding := d.Finding(fault, effect, fix)
	finding.Rule = rule
	return finding
}

// Whole returns the decoded text as one part, to place a fault that belongs to no part.
func (d *Document) Whole() *Part { return d.whole }

// PartAt returns the part that holds a line of Text, and the line within it.
func (d *Document) PartAt(line int) (*Part, int) {
	for _, part := range d.Parts {
		if !part.Encoded && part.Line <= line && line <= part.Line+strings.Count(part.Body, "\n") {
			return part, line - part.Line + 1
		}
	}
	return d.Whole(), line
}

// Kind is the kind of a bare document, or Multipart.
func (d *Document) Kind() Kind {
	switch {
	case d.MIME != nil:
		return Multipart
	case len(d.Parts) == 1:
		return d.Parts[0].Kind
	}
	return Blank
}

// Has reports whether any part is of a kind.
func (d *Document) Has(kind Kind) bool {
	for _, part := range d.Parts {
		if part.Kind == kind {
			return true
		}
	}
	return false
}

func (d *Document) split() {
	part := d.Whole()
	switch {
	case d.Role == compute.CloudInitConfig:
		mediaType, _, _ := strings.Cut(cmp.Or(d.Holder.Get("contentType").Str(), "text/plain"), ";")
		part.ContentType = strings.ToLower(strings.TrimSpace(mediaType))
		part.Kind = KindOf(part.ContentType, d.Text)
	case looksLikeMIME(d.Text):
		d.splitMIME()
		return
	default:
		part.Kind = d.Reader.bareKind(d.Text)
	}
	d.add(part)
}

func (d *Document) add(part *Part) {
	part.prepare()
	d.Parts = append(d.Parts, part)
}

// IsOneYAMLMap reports whether a MIME document of one part is also a YAML mapping, with its headers as further keys.
// nodeadm falls back on reading it so.
func (d *Document) IsOneYAMLMap() bool {
	whole := yamltree.ParseKubernetes(d.Text)
	return whole.Err == nil && yamltree.TypeOf(yamltree.Get(whole.Root, "kind")) == yamltree.String
}
