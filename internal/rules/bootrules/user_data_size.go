package bootrules

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

var userDataSize = check.Policy{
	Name:        "user-data-size",
	Description: "User data must not be over EC2's limit of 16,384 bytes.",
	Details: "EC2 counts bytes, not characters, after it undoes base64 and before anything undoes gzip.\n\n" +
		"Two findings are only likely: user data that leaves EKS or Karpenter less than 2,560 bytes for the part that it merges in, and user data " +
		"that decompresses to more than the 1 MiB that Plumbline reads.\n\n" +
		"Needs the whole stack: the room for EKS's part.",
	RemediationSteps: "Fetch large files at boot or bake them into the AMI. On Linux, where no service merges it, gzip the user data.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: eachValue(checkSize), Stack: readerDependent(roomForMerger).checkStack},
}

// mergedPartSize is about what EKS or Karpenter adds: a certificate, an endpoint and MIME framing.
const mergedPartSize = 2560

const fetchTheRest = "fetch the rest at boot"

func checkSize(pass *check.Pass, data userData) {
	switch {
	// The provider may compress its parts.
	case data.Role == compute.CloudInitConfig:
	case data.Size > boot.MaxSize:
		finding := data.Fault("too-large", fmt.Sprintf("it is %d bytes, and EC2 allows %d", data.Size, boot.MaxSize), "EC2 will refuse it", sizeFix(data))
		finding.Likely = data.Reader.Merger == boot.Lightsail
		pass.Report(finding)
	case data.Damage == boot.TooLarge:
		pass.Report(likely(data.Fault("not-read", "it decompresses to more than 1 MiB", "Plumbline does not check its content", "fetch large files at boot")))
	default:
		reportAll(pass, readerDependent(roomForMerger).early(data))
	}
}

// sizeFix advises gzip only where cloud-init, nodeadm or Bottlerocket is known to get the bytes, since they undo it.
func sizeFix(data userData) string {
	r := data.ownReader()
	switch {
	case data.Gzipped || !r.Alone() || r.Family == boot.Windows || data.Takes == compute.Verbatim || !data.Readable() || data.Kind() == boot.Unrecognised:
		return fetchTheRest
	case data.Takes == compute.Text && data.Role != compute.Fleet:
		return "gzip it and pass that as userDataBase64, or " + fetchTheRest
	}
	return "gzip it, or " + fetchTheRest
}

func roomForMerger(data userData, r reader) []check.Finding {
	if r.Merger != boot.EKS && r.Merger != boot.Karpenter || data.Size > boot.MaxSize || data.Size <= boot.MaxSize-mergedPartSize {
		return nil
	}
	return []check.Finding{likely(data.Fault("no-room-to-merge", fmt.Sprintf("it is %d bytes, and %s will add about %d", data.Size, r.Merger, mergedPartSize),
		fmt.Sprintf("together they may pass EC2's limit of %d", boot.MaxSize), fetchTheRest))}
}
