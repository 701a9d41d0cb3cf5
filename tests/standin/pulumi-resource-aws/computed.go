package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"math/big"
	"strings"
	"time"
)

// fields is an object as it goes on the wire.
type fields = map[string]any

const kubernetesVersion = "1.33"

func vpcOutputs(o object) fields {
	return fields{"ownerId": account, "defaultSecurityGroupId": "sg-0" + o.hex(16), "mainRouteTableId": "rtb-0" + o.hex(16)}
}

func eipOutputs(o object) fields {
	return fields{"allocationId": o.id(), "publicIp": publicIP(o)}
}

func instanceOutputs(o object) fields {
	private := fmt.Sprintf("10.0.%d.%d", o.digest()[0], 4+o.digest()[1]%250)
	return fields{
		"instanceState":    "running",
		"availabilityZone": o.region + "a",
		"privateIp":        private,
		"privateDns":       "ip-" + strings.ReplaceAll(private, ".", "-") + ".ec2.internal",
		"publicIp":         publicIP(o),
		"publicDns":        "ec2-" + strings.ReplaceAll(publicIP(o), ".", "-") + ".compute-1.amazonaws.com",
	}
}

// publicIP is in a range that is reserved for documentation.
func publicIP(o object) string { return fmt.Sprintf("203.0.113.%d", 1+o.digest()[2]%254) }

func templateOutputs(object) fields { return fields{"latestVersion": 1, "defaultVersion": 1} }

func groupOutputs(o object) fields {
	return fields{"desiredCapacity": o.inputs["minSize"], "healthCheckType": "EC2", "defaultCooldown": 300}
}

func clusterOutputs(o object) fields {
	authority := fields{"data": certificate(o.digest())}
	host := strings.ToUpper(o.hex(32))
	return fields{
		"endpoint":                fmt.Sprintf("https://%s.gr7.%s.eks.amazonaws.com", host, o.region),
		"certificateAuthority":    authority,
		"certificateAuthorities":  []fields{authority},
		"kubernetesNetworkConfig": fields{"ipFamily": "ipv4", "serviceIpv4Cidr": "172.20.0.0/16"},
		"vpcConfig":               fields{"clusterSecurityGroupId": "sg-0" + o.hex(16)},
		"identities":              []fields{{"oidcs": []fields{{"issuer": fmt.Sprintf("https://oidc.eks.%s.amazonaws.com/id/%s", o.region, host)}}}},
		"version":                 kubernetesVersion,
		"status":                  "ACTIVE",
	}
}

// nodeGroupOutputs cannot see the launch template, so it takes one to name a custom AMI unless amiType is given.
func nodeGroupOutputs(o object) fields {
	amiType := "AL2023_x86_64_STANDARD"
	if o.inputs.HasValue("launchTemplate") {
		amiType = "CUSTOM"
	}
	return fields{
		"amiType":      amiType,
		"capacityType": "ON_DEMAND",
		"version":      kubernetesVersion,
		"status":       "ACTIVE",
		"resources":    []fields{{"autoscalingGroups": []fields{{"name": "eks-" + o.id() + "-" + o.hex(8)}}}},
	}
}

// certificate is a self-signed CA in the form that EKS gives: base64 of PEM.
func certificate(seed []byte) string {
	key := ed25519.NewKeyFromSeed(seed)
	template := &x509.Certificate{
		SerialNumber:          big.NewInt(1),
		Subject:               pkix.Name{CommonName: "kubernetes"},
		NotBefore:             time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC),
		NotAfter:              time.Date(2125, time.January, 1, 0, 0, 0, 0, time.UTC),
		KeyUsage:              x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		panic(err) // The template is fixed.
	}
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}
