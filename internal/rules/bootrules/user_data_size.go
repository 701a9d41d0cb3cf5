package bootrules

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

var userDataSize = check.Policy{
	Name:        "user-data-size",
	Description: "User data must not be over EC2's limit of 16,384 bytes.",
	Details: "EC2 counts bytes, not characters, after it undoes base64 and before anything undoes gzip.\n\n" +
		"Two findings are only likely: user data that leaves EKS less than 2,560 bytes for the part that it merges in, and user data " +
		"that decompresses to more than the 1 MiB that Plumbline reads.\n\n" +
		"Needs the whole stack: the room for EKS's part.",
	RemediationSteps: "Fetch large files at boot or bake them into the AMI. Where EKS does not merge, gzip the user data.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: eachValue(checkSize), Stack: readerDependent(roomForEKS).checkStack},
}

// eksPartSize is about what EKS adds: a certificate, an endpoint and MIME framing.
const eksPartSize = 2560

func checkSize(pass *check.Pass, data userData) {
	switch {
	case data.Size > boot.MaxSize:
		fix := "fetch the rest at boot"
		if !data.Gzipped && data.Reader.Alone() {
			fix = "gzip it, or " + fix
		}
		pass.Report(data.Finding(fmt.Sprintf("it is %d bytes, and EC2 allows %d", data.Size, boot.MaxSize), "EC2 will refuse it", fix))
	case data.Damage == boot.TooLarge:
		finding := data.Finding("it decompresses to more than 1 MiB", "Plumbline does not check its content", "fetch large files at boot")
		finding.Likely = true
		pass.Report(finding)
	}
}

func roomForEKS(data userData, r reader) []check.Finding {
	if !r.merged || data.Size > boot.MaxSize || data.Size <= boot.MaxSize-eksPartSize {
		return nil
	}
	finding := data.Finding(fmt.Sprintf("it is %d bytes, and EKS will add about %d", data.Size, eksPartSize),
		fmt.Sprintf("together they may pass EC2's limit of %d", boot.MaxSize), "fetch the rest at boot")
	finding.Likely = true
	return []check.Finding{finding}
}
