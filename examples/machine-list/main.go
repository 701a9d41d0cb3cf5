// A Kubernetes List of Machine objects, in YAML, from the ids and addresses of new instances.
package main

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/examples/internal/scaffold"
	"github.com/plumbline-iac/plumbline/outputs"
)

type typeMeta struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

type machineList struct {
	typeMeta
	Items []machine `json:"items"`
}

type machine struct {
	typeMeta
	Metadata struct {
		Name   pulumi.IDOutput   `json:"name"`
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		ProviderSpec struct {
			Value host `json:"value"`
		} `json:"providerSpec"`
	} `json:"spec"`
}

type host struct {
	typeMeta
	Public  endpoint `json:"public"`
	Private endpoint `json:"private"`
}

type endpoint struct {
	Address pulumi.StringOutput `json:"address"`
	Port    int                 `json:"port"`
}

func newMachine(role string, instance *ec2.Instance) machine {
	m := machine{typeMeta: typeMeta{"cluster.k8s.io/v1alpha1", "Machine"}}
	m.Metadata.Name = instance.ID()
	m.Metadata.Labels = map[string]string{"set": role}
	m.Spec.ProviderSpec.Value = host{
		typeMeta: typeMeta{"baremetalproviderspec/v1alpha1", "BareMetalMachineProviderSpec"},
		Public:   endpoint{Address: instance.PublicIp, Port: 22},
		Private:  endpoint{Address: instance.PrivateIp, Port: 22},
	}
	return m
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		network, err := scaffold.NewNetwork(ctx)
		if err != nil {
			return err
		}
		image, err := scaffold.Image(ctx, scaffold.AmazonLinux)
		if err != nil {
			return err
		}
		list := machineList{typeMeta: typeMeta{"v1", "List"}}
		for i, role := range []string{"master", "worker", "worker"} {
			instance, err := ec2.NewInstance(ctx, fmt.Sprintf("%s-%d", role, i), &ec2.InstanceArgs{
				Ami:          image,
				InstanceType: pulumi.String("t3.micro"),
				SubnetId:     network.PublicSubnets[i%len(network.PublicSubnets)],
			})
			if err != nil {
				return err
			}
			list.Items = append(list.Items, newMachine(role, instance))
		}
		ctx.Export("machines", outputs.YAML(list))
		return nil
	})
}
