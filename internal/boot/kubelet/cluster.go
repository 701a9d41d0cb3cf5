package kubelet

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// NoJoin is the effect of most faults in a bootstrap.
const NoJoin = "the node will not join"

// Cluster is what user data says of its cluster. A value that it does not state, or leaves to a variable, is nil.
type Cluster struct {
	Name, Endpoint, CertificateAuthority, CIDR *boot.Value
	// OwnDNS is set where the DNS address is given, and so not worked out from CIDR.
	OwnDNS bool
}

// Stated returns a value for a Cluster, or nil if it is an unfilled slot, which has a finding of its own.
func Stated(at boot.Position, text string) *boot.Value {
	if placeholder.In(text) {
		return nil
	}
	return &boot.Value{Position: at, Text: text}
}

// Check judges each value by itself.
func (c Cluster) Check() []check.Finding {
	var findings []check.Finding
	if c.Name != nil && strings.HasPrefix(c.Name.Text, "arn:aws") {
		findings = append(findings, c.Name.Rule("cluster-name").Finding("the cluster's name is an ARN", NoJoin, "use the cluster's name output"))
	}
	if c.Endpoint != nil {
		findings = append(findings, placed(*c.Endpoint, CheckEndpoint(c.Endpoint.Text, c.Endpoint.Quoted()))...)
	}
	if c.CertificateAuthority != nil {
		findings = append(findings, placed(*c.CertificateAuthority, CheckAuthority(c.CertificateAuthority.Text))...)
	}
	if c.CIDR != nil {
		if _, err := netip.ParsePrefix(c.CIDR.Text); err != nil {
			findings = append(findings, c.CIDR.Rule("cluster-cidr").Finding(c.CIDR.Quoted()+" is not a CIDR", NoJoin, "use the cluster's service range, such as 172.20.0.0/16"))
		}
	}
	// Karpenter writes its own values over these.
	if stated := cmp.Or(c.Name, c.Endpoint, c.CertificateAuthority, c.CIDR); stated != nil && stated.Part.Document.Reader.Merger == boot.Karpenter {
		for i := range findings {
			findings[i].Likely = true
		}
	}
	return findings
}

// placed puts findings that have no place at a value's.
func placed(at boot.Value, findings []check.Finding) []check.Finding {
	for i, f := range findings {
		findings[i] = at.Rule(f.Rule).Finding(f.Fault, f.Effect, f.Fix)
		findings[i].Likely = f.Likely
	}
	return findings
}

// CheckEndpoint judges the API server's URL, which messages show as quoted. Its findings have no place.
func CheckEndpoint(text, quoted string) []check.Finding {
	parsed, err := url.Parse(text)
	// With the scheme written twice, the second is the host.
	if err == nil && parsed.Scheme == "https" && !slices.Contains([]string{"", "http", "https"}, parsed.Hostname()) {
		return nil
	}
	finding := check.Finding{Rule: "cluster-endpoint", Fault: "the endpoint " + quoted + " is not an https URL", Effect: NoJoin, Fix: "use the cluster's endpoint as EKS returns it"}
	// Kubernetes clients assume https before a bare host name.
	if host, err := url.Parse("https://" + text); err == nil && strings.Contains(host.Hostname(), ".") && !strings.Contains(text, "://") {
		finding.Effect, finding.Likely = "", true
	}
	return []check.Finding{finding}
}

// CheckAuthority judges the base64 of the cluster's certificates. Its findings have no place.
func CheckAuthority(text string) []check.Finding {
	decoded, isBase64 := unwrap.Base64(text)
	twice, _ := unwrap.Base64(decoded)
	finding := check.Finding{Rule: "cluster-ca", Fault: "is not a certificate", Effect: NoJoin, Fix: "use the cluster's certificateAuthority.data as EKS returns it"}
	switch {
	case strings.Contains(text, "-----BEGIN"):
		finding.Fault = "is PEM text, not the base64 of it"
	case !isBase64 && strings.Contains(strings.TrimSpace(text), " "):
		finding.Fault = "has spaces in its base64, as a folded YAML scalar gives it"
	case !isBase64:
		finding.Fault = "is not base64"
	case strings.Contains(twice, "-----BEGIN"):
		finding.Fault = "is base64-encoded twice"
	}
	// Clients pass over what they cannot read in a bundle, so one good certificate is enough.
	for block, rest := pem.Decode([]byte(decoded)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		switch _, err := x509.ParseCertificate(block.Bytes); {
		case err == nil:
			return nil
		case !strings.Contains(err.Error(), "malformed certificate"):
			// Older kubelets read more than this parser does.
			finding.Fault, finding.Likely = "does not parse as a certificate", true
		case !finding.Likely:
			finding.Fault = "is not a whole certificate"
		}
	}
	finding.Fault = "the certificate authority " + finding.Fault
	return []check.Finding{finding}
}

// DNSAddress returns the address that a node works out from a service range: x.y.z.10, or the IPv6 prefix plus a.
func DNSAddress(cidr string) (netip.Addr, bool) {
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil {
		return netip.Addr{}, false
	}
	bytes := prefix.Addr().AsSlice()
	bytes[len(bytes)-1] = 10
	return netip.AddrFromSlice(bytes)
}
