// Command pulumi-resource-aws is an offline stand-in for the AWS provider. It
// refuses inputs that the types of the pulumi-aws v6 SDK do not allow, and makes
// up the outputs that AWS would compute, which are unknown in a preview. It
// makes no call, and knows none of AWS's own rules.
//
// Made-up names and ids depend only on the URN and on the inputs that force a
// replacement, so that the states of two runs can be compared.
//
// To support another type, add a row to the table in types.go.
package main

import (
	"log"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func main() {
	err := provider.Main("aws", func(*provider.HostClient) (pulumirpc.ResourceProviderServer, error) {
		return &server{}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
}
