package kubelet

import (
	"crypto/x509"
	"encoding/pem"
	"net/netip"
	"net/url"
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
		findings = append(findings, c.Name.Finding("the cluster's name is an ARN", NoJoin, "use the cluster's name output"))
	}
	if c.Endpoint != nil {
		findings = append(findings, checkEndpoint(*c.Endpoint)...)
	}
	if c.CertificateAuthority != nil {
		findings = append(findings, checkAuthority(*c.CertificateAuthority)...)
	}
	if c.CIDR != nil {
		if _, err := netip.ParsePrefix(c.CIDR.Text); err != nil {
			findings = append(findings, c.CIDR.Finding(c.CIDR.Quoted()+" is not a CIDR", NoJoin, "use the cluster's service range, such as 172.20.0.0/16"))
		}
	}
	return findings
}

func checkEndpoint(value boot.Value) []check.Finding {
	parsed, err := url.Parse(value.Text)
	if err == nil && parsed.Scheme == "https" && parsed.Hostname() != "" && !strings.HasPrefix(parsed.Host, "http") {
		return nil
	}
	finding := value.Finding("the endpoint "+value.Quoted()+" is not an https URL", NoJoin, "use the cluster's endpoint as EKS returns it")
	// Kubernetes clients assume https before a bare host name.
	if host, err := url.Parse("https://" + value.Text); err == nil && strings.Contains(host.Hostname(), ".") && !strings.Contains(value.Text, "://") {
		finding.Effect, finding.Likely = "", true
	}
	return []check.Finding{finding}
}

func checkAuthority(value boot.Value) []check.Finding {
	const fix = "use the cluster's certificateAuthority.data as EKS returns it"
	decoded, isBase64 := unwrap.Base64(value.Text)
	block, _ := pem.Decode([]byte(decoded))
	twice, _ := unwrap.Base64(decoded)
	var fault string
	switch {
	case strings.Contains(value.Text, "-----BEGIN"):
		fault = "is PEM text, not the base64 of it"
	case !isBase64 && strings.Contains(strings.TrimSpace(value.Text), " "):
		fault = "has spaces in its base64, as a folded YAML scalar gives it"
	case !isBase64:
		fault = "is not base64"
	case strings.Contains(twice, "-----BEGIN"):
		fault = "is base64-encoded twice"
	case block == nil || block.Type != "CERTIFICATE":
		fault = "is not a certificate"
	default:
		if _, err := x509.ParseCertificate(block.Bytes); err == nil {
			return nil
		} else if !strings.Contains(err.Error(), "malformed certificate") {
			// Older kubelets read more than this parser does.
			return []check.Finding{value.Likely("the certificate authority does not parse as a certificate", NoJoin, fix)}
		}
		fault = "is not a whole certificate"
	}
	return []check.Finding{value.Finding("the certificate authority "+fault, NoJoin, fix)}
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
