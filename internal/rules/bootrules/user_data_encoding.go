package bootrules

import (
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

var userDataEncoding = check.Policy{
	Name:        "user-data-encoding",
	Description: "User data must be encoded as its property and its reader expect.",
	Details: "A launch template's `userData` and every `userDataBase64` take standard base64, exactly once. An Instance's `userData` takes " +
		"text, and base64 is fine there too. It reports:\n\n" +
		"- base64 that is missing, URL-safe or wrapped in Python's `b'...'`, and both properties set at once\n" +
		"- base64 twice: certain where EKS merges and for Bottlerocket and Windows, and otherwise likely, since nodeadm and recent cloud-init undo it\n" +
		"- corrupt gzip, gzip that went through a string, UTF-16, and a byte order mark that hides the first line\n" +
		"- non-ASCII text in a MIME part without base64 transfer encoding, which cloud-init damages\n\n" +
		"Needs the whole stack: double base64 in a template that names no image.",
	RemediationSteps: "Encode the UTF-8 bytes once with standard base64, with no byte order mark. In Go, the userdata builders do.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: eachValue(checkEncoding), Stack: readerDependent(doubleEncoding).checkStack},
}

func checkEncoding(pass *check.Pass, data userData) {
	if strings.HasSuffix(data.Node.Path(), "Base64") && len(userDataOf(data.resource)) > 1 && userDataOf(data.resource)[0].Node.Set() {
		pass.Report(data.Finding("userData is set too", "the provider will refuse it", "keep one of the two"))
	}
	if !data.Readable() {
		reportDamage(pass, data)
		return
	}
	// Where the whole value is a stringified Output, that is the fault.
	if data.Plain && data.Takes != compute.Text && (len(data.Outputs) == 0 || data.Kind() != boot.Unrecognised) {
		finding := data.Finding("it is plain text, but the property takes base64", "EC2 will refuse it with InvalidUserData.Malformed", "base64-encode it")
		finding.Likely = data.Takes == compute.ProbablyBase64
		pass.Report(finding)
	}
	reportAll(pass, readerDependent(doubleEncoding).early(data))
	if data.BOM {
		checkByteOrderMark(pass, data.Whole(), data.Kind())
	}
	for _, part := range data.Parts {
		if part.BOM {
			checkByteOrderMark(pass, part, part.Kind)
		}
		if part.Number > 0 && !part.Encoded {
			checkPartIsASCII(pass, part)
		}
	}
}

func reportDamage(pass *check.Pass, data userData) {
	var finding check.Finding
	switch data.Damage {
	case boot.BadBase64:
		value := data.Node.Str()
		finding = data.Finding("it is not standard base64", "EC2 will refuse it with InvalidUserData.Malformed", "use the standard alphabet, with padding and no spaces")
		if strings.HasPrefix(value, "b'") {
			finding.Fix = "call .decode() on the bytes from b64encode, not str()"
		}
		// Whether EC2 forgives missing padding or spaces is not known.
		finding.Likely = !strings.ContainsAny(value, "'-_")
	case boot.BadGzip:
		finding = data.Finding("its gzip data is corrupt or cut short", "nothing in it will run", "close the gzip writer before encoding its output")
	case boot.GzipAsText:
		finding = data.Finding("gzip data was passed as text", "its bytes are damaged, and nothing in it will run", "base64-encode the raw bytes; on an instance, pass them as userDataBase64")
	case boot.UTF16:
		finding = data.Finding("it is UTF-16", "cloud-init, nodeadm and Bottlerocket will not read it", "save it as UTF-8 with no byte order mark")
		finding.Likely = strings.Contains(strings.ToLower(strings.ReplaceAll(data.Text, "\x00", "")), "<powershell>")
	case boot.Binary:
		// Some appliances take an archive.
		finding = data.Finding("it decodes to bytes that are neither UTF-8 text nor gzip", "no usual reader will take it", "check how it is encoded")
		finding.Likely = true
	default:
		pass.Unchecked(data.resource, data.Node.Path(), "it is more than 1 MiB")
		return
	}
	pass.Report(finding)
}

func doubleEncoding(data userData, r reader) []check.Finding {
	if !data.Doubled {
		return nil
	}
	finding := data.Finding("it is base64-encoded twice", "", "encode it once")
	switch {
	case r.merged:
		finding.Effect = "EKS cannot merge it with its own"
	case r.family == boot.Bottlerocket || r.family == boot.Windows:
		finding.Effect = string(r.family) + " will not read it"
	default:
		finding.Effect, finding.Likely = "nodeadm and recent cloud-init undo that, but older cloud-init ignores the data", true
	}
	return []check.Finding{finding}
}

func checkByteOrderMark(pass *check.Pass, part *boot.Part, kind boot.Kind) {
	finding := part.At(1, 1).Finding("it starts with a byte order mark", "that hides its first line, and it will not run", "save it as UTF-8 without one")
	switch {
	case kind == boot.TOML:
		finding.Effect, finding.Likely = "Bottlerocket or EKS may not parse it", true
	case kind == boot.CloudConfig && part.ContentType == "text/cloud-config":
		return // YAML allows one
	case kind != boot.Multipart && kind != boot.Script && kind != boot.Boothook && kind != boot.CloudConfig && kind != boot.Directive:
		return
	}
	pass.Report(finding)
}

// checkPartIsASCII follows cloud-init, which reads a part through Python's raw-unicode-escape whatever its charset.
func checkPartIsASCII(pass *check.Pass, part *boot.Part) {
	if part.Kind != boot.Script && part.Kind != boot.Boothook && part.Kind != boot.CloudConfig {
		return
	}
	const fix = "give the part Content-Transfer-Encoding: base64, or keep to ASCII"
	escaped := -1
	for offset, r := range part.Body {
		switch {
		case r < utf8.RuneSelf:
		case r <= '\u00ff':
			pass.Report(part.AtOffset(offset).Finding("the part holds a non-ASCII character", "cloud-init will fail on the whole part", fix))
			return
		case escaped < 0 && !strings.HasPrefix(strings.TrimSpace(part.Body[strings.LastIndexByte(part.Body[:offset], '\n')+1:offset]), "#"):
			escaped = offset
		}
	}
	if escaped >= 0 {
		pass.Report(part.AtOffset(escaped).Likely("the part holds a non-ASCII character", `cloud-init will turn it into text such as \u2014`, fix))
	}
}
