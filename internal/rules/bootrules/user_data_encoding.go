package bootrules

import (
	"slices"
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
		"text, and base64 is fine there too. Karpenter, Lightsail and the cloudinit provider take only plain text. It reports:\n\n" +
		"- base64 that is missing, URL-safe or wrapped in Python's `b'...'`, and both properties set at once\n" +
		"- base64 twice: certain where EKS merges and for Bottlerocket and Windows, and otherwise likely, since nodeadm and recent cloud-init undo it\n" +
		"- corrupt gzip, gzip that went through a string or is for Windows or Ignition, UTF-16, and a byte order mark that hides the first line\n" +
		"- non-ASCII text in a MIME part without base64 transfer encoding, which cloud-init damages\n\n" +
		"Needs the whole stack: double base64 in a template that names no image.",
	RemediationSteps: "Encode the UTF-8 bytes once with standard base64, with no byte order mark. Plumbline's builders do.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: eachValue(checkEncoding), Stack: readerDependent(layersForReader).checkStack},
}

func checkEncoding(pass *check.Pass, data userData) {
	if strings.HasSuffix(data.Node.Path(), "Base64") && len(userDataOf(data.resource)) > 1 && userDataOf(data.resource)[0].Node.Set() {
		pass.Report(data.Fault("both-properties", "userData is set too", "the provider will refuse it", "keep one of the two"))
	}
	if !data.Readable() {
		reportDamage(pass, data)
		return
	}
	// Where the whole value is a stringified Output, that is the fault.
	if data.Plain && data.TakesBase64() && (len(data.Outputs) == 0 || data.Kind() != boot.Unrecognised) {
		finding := data.Fault("not-base64", "it is plain text, but the property takes base64", "EC2 will refuse it with InvalidUserData.Malformed", "base64-encode it")
		finding.Likely = data.Takes == compute.ProbablyBase64
		pass.Report(finding)
	}
	reportAll(pass, readerDependent(layersForReader).early(data))
	if data.BOM {
		checkByteOrderMark(pass, data.Whole(), data.Kind())
	}
	for _, part := range data.Parts {
		if part.BOM {
			checkByteOrderMark(pass, part, part.Kind)
		}
		if !part.Encoded && (part.Number > 0 || part.ContentType != "" || data.Reader.Merger == boot.Karpenter) {
			checkPartIsASCII(pass, part)
		}
	}
}

func reportDamage(pass *check.Pass, data userData) {
	var finding check.Finding
	switch data.Damage {
	case boot.BadBase64:
		value := data.Node.Str()
		finding = data.Fault("not-base64", "it is not standard base64", "EC2 will refuse it with InvalidUserData.Malformed", "use the standard alphabet, with padding and no spaces")
		if strings.HasPrefix(value, "b'") {
			finding.Fix = "call .decode() on the bytes from b64encode, not str()"
		}
		// Whether EC2 forgives missing padding or spaces is not known.
		finding.Likely = !strings.ContainsAny(value, "'-_")
	case boot.BadGzip:
		finding = data.Fault("corrupt-gzip", "its gzip data is corrupt or cut short", "nothing in it will run", "close the gzip writer before encoding its output")
	case boot.GzipAsText:
		finding = data.Fault("gzip-as-text", "gzip data was passed as text", "its bytes are damaged, and nothing in it will run", "base64-encode the raw bytes; on an instance, pass them as userDataBase64")
		if data.Takes == compute.Verbatim {
			finding.Fix = "pass plain text, which is all that this property takes"
		}
	case boot.UTF16:
		finding = data.Fault("utf-16", "it is UTF-16", "cloud-init, nodeadm and Bottlerocket will not read it", "save it as UTF-8 with no byte order mark")
		finding.Likely = strings.Contains(strings.ToLower(strings.ReplaceAll(data.Text, "\x00", "")), "<powershell>")
	case boot.Binary:
		// Some appliances take an archive.
		finding = data.Fault("binary", "it decodes to bytes that are neither UTF-8 text nor gzip", "no usual reader will take it", "check how it is encoded")
		finding.Likely = true
	default:
		pass.Unchecked(data.resource, data.Node.Path(), "it is more than 1 MiB")
		return
	}
	pass.Report(finding)
}

// layersForReader reports a layer of base64 or gzip that the reader does not undo.
func layersForReader(data userData, r reader) []check.Finding {
	switch {
	// nodeadm undoes base64 in its own part.
	case data.Doubled && (data.Role != compute.CloudInitConfig || !data.Has(boot.NodeConfig)):
		return []check.Finding{surplusBase64(data, r)}
	// Where a service merges, gzip is a fault of the form.
	case !data.Gzipped || r.Merged():
	case r.Family == boot.Windows:
		finding := data.Fault("gzip-not-undone", "it is gzipped", "EC2Launch does not undo gzip, and will run none of it", "do not compress it; fetch large files at boot")
		// An image of one's own may have another agent.
		finding.Likely = data.Reader.Family != boot.Windows
		return []check.Finding{finding}
	case isIgnition(data.Text):
		return []check.Finding{likely(data.Fault("gzip-not-undone", "it is gzipped", "Ignition may not undo that on EC2", "do not compress it; compress its files, or merge in a config from S3"))}
	}
	return nil
}

func surplusBase64(data userData, r reader) check.Finding {
	finding := data.Fault("base64-twice", "it is base64-encoded twice", "", "encode it once")
	if data.Takes == compute.Verbatim {
		finding.Fault, finding.Fix = "it is base64, but the property takes plain text", "pass the text itself"
	}
	switch {
	case r.Merger == boot.Lightsail:
		finding.Effect, finding.Likely = "Lightsail will run the base64 itself as a command", true
	case r.Merged():
		finding.Effect = string(r.Merger) + " cannot merge it with its own"
	case r.Family == boot.Bottlerocket || r.Family == boot.Windows:
		finding.Effect = string(r.Family) + " will not read it"
	case data.Role == compute.CloudInitConfig:
		finding.Effect, finding.Likely = "cloud-init will get the base64 itself", true
	default:
		finding.Effect, finding.Likely = "nodeadm and recent cloud-init undo that, but older cloud-init ignores the data", true
	}
	return finding
}

// needsCloudInit reports whether a document has a part that is not nodeadm's.
func needsCloudInit(document *boot.Document) bool {
	return slices.ContainsFunc(document.Parts, func(p *boot.Part) bool { return p.Kind != boot.NodeConfig && p.Kind != boot.Blank })
}

func checkByteOrderMark(pass *check.Pass, part *boot.Part, kind boot.Kind) {
	finding := part.At(1, 1).Rule("byte-order-mark").Finding("it starts with a byte order mark", "that hides its first line, and it will not run", "save it as UTF-8 without one")
	switch {
	case kind == boot.TOML:
		finding.Effect, finding.Likely = "Bottlerocket or EKS may not parse it", true
	// nodeadm needs only the Content-Type header, and there is no part for cloud-init to miss.
	case kind == boot.Multipart && !needsCloudInit(part.Document) && !strings.HasPrefix(strings.ToLower(part.Body), "content-type"):
		finding.Effect, finding.Likely = "that hides its first header, which nodeadm can do without, but cloud-init cannot", true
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
	fix := "give the part Content-Transfer-Encoding: base64, or keep to ASCII"
	// Karpenter and the cloudinit provider write the part's headers themselves.
	if part.Document.Takes == compute.Verbatim && part.Document.Reader.Merger != boot.Nobody {
		fix = "keep to ASCII"
	}
	escaped := -1
	for offset, r := range part.Body {
		switch {
		case r < utf8.RuneSelf:
		case r <= '\u00ff':
			pass.Report(part.AtOffset(offset).Rule("non-ascii").Finding("the part holds a non-ASCII character", "cloud-init will fail on the whole part", fix))
			return
		case escaped < 0 && !strings.HasPrefix(strings.TrimSpace(part.Body[strings.LastIndexByte(part.Body[:offset], '\n')+1:offset]), "#"):
			escaped = offset
		}
	}
	if escaped >= 0 {
		pass.Report(part.AtOffset(escaped).Rule("non-ascii").Likely("the part holds a non-ASCII character", `cloud-init will turn it into text such as \u2014`, fix))
	}
}
