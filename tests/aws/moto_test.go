//go:build aws

// Package aws_test deploys through the real terraform-provider-aws to moto, and
// reads the result back with the AWS SDK. Run it with `make test-aws`.
package aws_test

import (
	"bufio"
	"io"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// account is an empty moto server, an environment that deploys to it, and clients that read from it.
type account struct {
	*rig.Env
	t           *testing.T
	ec2         *ec2.Client
	eks         *eks.Client
	autoscaling *autoscaling.Client
}

func newAccount(t *testing.T) account {
	t.Helper()
	providers, _ := filepath.Glob(rig.Path(".tools/aws/plugins/*/hashicorp/aws/*/*/terraform-provider-aws*"))
	if len(providers) != 1 {
		t.Fatalf("want one terraform-provider-aws under .tools/aws, found %q; run `make test-aws`", providers)
	}
	env := rig.New(t)
	endpoint := startMoto(t, env)
	env.Setenv("AWS_ENDPOINT_URL", endpoint)
	env.Setenv("TF_AWS_PROVIDER", providers[0])
	env.UsePlugin(rig.Build(t, "tests/bridge/pulumi-resource-aws"))

	// Built by hand, so that no file, variable or metadata service is consulted.
	config := aws.Config{
		Region:       "us-east-1",
		BaseEndpoint: &endpoint,
		Credentials:  credentials.NewStaticCredentialsProvider("testing", "testing", ""),
	}
	return account{Env: env, t: t, ec2: ec2.NewFromConfig(config), eks: eks.NewFromConfig(config), autoscaling: autoscaling.NewFromConfig(config)}
}

// providerConfig is the stack config that moto needs.
var providerConfig = map[string]string{"aws:region": "us-east-1", "aws:skipMetadataApiCheck": "true", "aws:maxRetries": "1"}

func startMoto(t *testing.T, env *rig.Env) (endpoint string) {
	t.Helper()
	cmd := env.Command(t.TempDir(), rig.Path(".tools/aws/bin/moto_server"), "--host", "127.0.0.1", "--port", "0")
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// The end of the test's context interrupts it.
	t.Cleanup(func() { _ = cmd.Wait() })

	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if endpoint = address.FindString(lines.Text()); endpoint != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return endpoint
		}
		t.Log(lines.Text())
	}
	t.Fatal("moto ended without giving its address")
	return ""
}
