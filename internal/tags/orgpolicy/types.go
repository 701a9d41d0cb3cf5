package orgpolicy

import (
	_ "embed" // for the table
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

//go:embed types.tsv
var table string

const allSupported = "all_supported"

// resourceType is a row of the table.
type resourceType struct {
	name                    string
	enforceable, reportable bool
	tokens                  []string
}

type typeTable struct {
	byName    map[string]resourceType
	byService map[string][]resourceType
	byToken   map[string]string
}

var types = sync.OnceValue(func() typeTable {
	t := typeTable{byName: map[string]resourceType{}, byService: map[string][]resourceType{}, byToken: map[string]string{}}
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if strings.HasPrefix(line, "#") {
			continue
		}
		row := resourceType{name: fields[0], enforceable: fields[1][0] == 'e', reportable: fields[1][1] == 'r', tokens: fields[2:]}
		t.byName[row.name] = row
		if service, kind, _ := strings.Cut(row.name, ":"); kind != allSupported {
			t.byService[service] = append(t.byService[service], row)
		}
		for _, token := range row.tokens {
			t.byToken[token] = row.name
		}
	}
	return t
})

// TypeOf returns what tag policies call a Pulumi type, or "" if they have no name for it.
func TypeOf(token string, inputs prop.Node) string {
	name := types().byToken[token]
	// One Pulumi type is two of theirs.
	if strings.HasSuffix(name, "-rulegroup") && strings.HasPrefix(name, "network-firewall:") {
		return "network-firewall:" + strings.ToLower(inputs.Get("type").Str()) + "-rulegroup"
	}
	return name
}

// Tokens returns the Pulumi types of one of the policies' types.
func Tokens(name string) []string { return types().byName[name].tokens }

// idPrefixes tells the commonest targets of an aws.ec2.Tag apart.
var idPrefixes = map[string]string{
	"i": "instance", "vol": "volume", "eni": "network-interface", "vpc": "vpc", "subnet": "subnet", "sg": "security-group",
	"rtb": "route-table", "igw": "internet-gateway", "nat": "natgateway", "lt": "launch-template", "ami": "image", "snap": "snapshot",
	"acl": "network-acl", "tgw": "transit-gateway", "tgw-attach": "transit-gateway-attachment", "tgw-rtb": "transit-gateway-route-table",
}

// TypeOfID returns the type of an EC2 resource by its ID, or "".
func TypeOfID(id string) string {
	if kind := idPrefixes[id[:max(strings.LastIndexByte(id, '-'), 0)]]; kind != "" {
		return "ec2:" + kind
	}
	return ""
}
