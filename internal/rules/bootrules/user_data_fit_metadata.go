package bootrules

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// metadataAddress is the instance metadata service's. Its token is under /latest/api, and needs none.
const metadataAddress = "169.254.169.254"

func checkMetadataAccess(pass *check.Pass, data userData) {
	options := data.Holder.Get("metadataOptions")
	if options.Get("httpEndpoint").Str() == "disabled" && data.Kind() != boot.Blank {
		pass.Report(likely(data.Fault("metadata-disabled", "metadataOptions.httpEndpoint is disabled", "the instance cannot fetch its user data", "enable it, and require tokens")))
	}
	tokens := options.Get("httpTokens")
	// AL2023's images and Karpenter ask for tokens unless told otherwise.
	byDefault := tokens.Absent() && (data.Reader.Family == boot.AL2023 && data.Image.Set() || data.Reader.Merger == boot.Karpenter)
	if tokens.Str() != "required" && !byDefault || !data.Mentions(metadataAddress) {
		return
	}
	// A script that knows of tokens may fall back on none.
	fallsBack := data.Mentions("aws-ec2-metadata-token")
	for _, part := range data.Parts {
		for _, request := range metadataRequests(part) {
			if !request.guarded || !fallsBack {
				pass.Report(request.Rule("metadata-without-token").Likely("this request to the metadata service has no token", "the instance requires one, so it will get 401",
					"PUT to /latest/api/token, and send the reply as X-aws-ec2-metadata-token"))
			}
		}
	}
}

type metadataRequest struct {
	boot.Position
	guarded bool
}

// metadataRequests returns the requests that surely send no header.
func metadataRequests(part *boot.Part) []metadataRequest {
	isMetadata := func(url string) bool {
		return strings.Contains(url, metadataAddress+"/") && !strings.Contains(url, "/api/token")
	}
	var requests []metadataRequest
	for _, call := range part.CallsOf("curl", "wget") {
		asks, mayHaveHeader := false, false
		for _, arg := range call.Args {
			isShort := strings.HasPrefix(arg.Text, "-") && !strings.HasPrefix(arg.Text, "--")
			asks = asks || isMetadata(arg.Text)
			mayHaveHeader = mayHaveHeader || isShort && strings.ContainsAny(arg.Text, "HK") || strings.HasPrefix(arg.Text, "--header") ||
				strings.HasPrefix(arg.Text, "--config") || arg.Text == "$" && arg.Splits
		}
		if asks && !mayHaveHeader {
			requests = append(requests, metadataRequest{part.At(call.Line, 0), call.Guarded})
		}
	}
	const mostRequests = 20
	for _, command := range part.PowerShell().Commands {
		asks, mayHaveHeader := false, false
		for _, arg := range command.Args {
			asks = asks || isMetadata(arg.Text)
			mayHaveHeader = mayHaveHeader || arg.Parameter && strings.HasPrefix(strings.ToLower(arg.Text), "h") || strings.HasPrefix(arg.Text, "@")
		}
		if asks && !mayHaveHeader && len(requests) < mostRequests && slices.Contains([]string{"invoke-restmethod", "invoke-webrequest", "irm", "iwr", "curl", "wget"}, strings.ToLower(command.Name.Text)) {
			requests = append(requests, metadataRequest{part.AtOffset(command.Name.Offset), command.Guarded})
		}
	}
	return requests
}
