package state

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	resources := make([]string, 10_000)
	for i := range resources {
		properties := fmt.Sprintf(`{"cidrBlock": "10.0.0.0/16", "tags": {"Owner": "payments", "Name": "vpc-%d", "__defaults": []}}`, i)
		resources[i] = fmt.Sprintf(`{"urn": "%s%d", "type": "aws:ec2/vpc:Vpc", "custom": true, "provider": "%s::id", "inputs": %s, "outputs": %[4]s}`,
			vpcURN, i, providerURN, properties)
	}
	input := `{"version": 3, "deployment": {"resources": [` + strings.Join(resources, ",\n") + `]}}`
	b.SetBytes(int64(len(input)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := readAll(input); err != nil {
			b.Fatal(err)
		}
	}
}
