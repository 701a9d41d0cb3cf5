package main

import (
	"context"
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ssm"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

const imageID = "ami-0123456789abcdef0"

var functions = map[string]struct {
	args   pulumi.Input
	result func(region string) fields
}{
	"aws:ec2/getAmi:getAmi": {ec2.LookupAmiOutputArgs{}, func(string) fields {
		return fields{"id": imageID, "imageId": imageID, "architecture": "x86_64", "rootDeviceName": "/dev/xvda"}
	}},
	"aws:index/getAvailabilityZones:getAvailabilityZones": {aws.GetAvailabilityZonesOutputArgs{}, func(region string) fields {
		return fields{"id": region, "names": []string{region + "a", region + "b", region + "c"}}
	}},
	"aws:index/getRegion:getRegion": {aws.GetRegionOutputArgs{}, func(region string) fields {
		return fields{"id": region, "name": region}
	}},
	// Programs read public parameters to find an image.
	"aws:ssm/getParameter:getParameter": {ssm.LookupParameterOutputArgs{}, func(string) fields {
		return fields{"type": "String", "value": imageID, "insecureValue": imageID, "version": 1}
	}},
}

func (s *server) Invoke(_ context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	function, ok := functions[req.GetTok()]
	if !ok {
		return nil, fmt.Errorf("the stand-in provider has no function %s; add it to invoke.go", req.GetTok())
	}
	args, err := decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	if found := validate(function.args.ElementType(), args); len(found) > 0 {
		return &pulumirpc.InvokeResponse{Failures: found}, nil
	}
	result, err := encode(fill(args, resource.NewPropertyMapFromMap(function.result(s.settings.region)), true))
	return &pulumirpc.InvokeResponse{Return: result}, err
}
