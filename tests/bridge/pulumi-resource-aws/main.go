// Command pulumi-resource-aws puts the real terraform-provider-aws, on which
// pulumi-aws is built, behind Pulumi's own bridge, for tests against moto.
//
// $TF_AWS_PROVIDER names the provider's binary, and $AWS_ENDPOINT_URL is moto,
// which must be on loopback. The plugin has the types in types.go, no functions
// and none of pulumi-aws's patches. It runs on Linux only.
//
// This is a module of its own because the bridge needs an older Pulumi SDK.
package main

import (
	"context"
	"log"
	"os"
	"runtime"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
)

func main() {
	// The provider is killed when the thread that started it ends.
	runtime.LockOSThread()
	client, err := startProvider(os.Getenv("TF_AWS_PROVIDER"), os.Getenv("AWS_ENDPOINT_URL"))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	tfbridge.Main(ctx, "aws", providerInfo(ctx, adapter{remote: client}), tfbridge.ProviderMetadata{PackageSchema: []byte(`{"name": "aws"}`)})
}
