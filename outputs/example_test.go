package outputs_test

import (
	"context"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	"github.com/plumbline-iac/plumbline/outputs"
)

// show prints an Output. A program would pass it to a resource or export it.
func show(output pulumi.Output) {
	result, err := internals.UnsafeAwaitOutput(context.Background(), output)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Value)
}

type Host struct {
	Name    string              `yaml:"name"`
	Address pulumi.StringOutput `yaml:"address"`
	Public  pulumi.BoolOutput   `yaml:"public"`
}

var hosts = []Host{
	{"web", pulumi.String("10.0.0.5").ToStringOutput(), pulumi.Bool(true).ToBoolOutput()},
	{"no", pulumi.String("10.0.0.6").ToStringOutput(), pulumi.Bool(false).ToBoolOutput()},
}

func ExampleTemplate() {
	show(outputs.Template("{{range .}}ping -c1 {{shellQuote .Address}}\n{{end}}", hosts))
	// Output:
	// ping -c1 '10.0.0.5'
	// ping -c1 '10.0.0.6'
}

func ExampleYAML() {
	show(outputs.YAML(map[string]any{"hosts": hosts}))
	// Output:
	// hosts:
	//   - name: web
	//     address: "10.0.0.5"
	//     public: true
	//   - name: "no"
	//     address: "10.0.0.6"
	//     public: false
}

func ExampleFilter() {
	public := outputs.Filter(hosts, func(h Host) pulumi.BoolOutput { return h.Public })
	addresses := outputs.MapOutput(public, func(h Host) pulumi.StringOutput { return h.Address })
	// This is the type that a resource's arguments take.
	show(pulumix.Cast[pulumi.StringArrayOutput](addresses))
	// Output: [10.0.0.5]
}

func ExampleFlatMap() {
	show(outputs.FlatMap(hosts, func(h Host) pulumi.StringArray {
		return pulumi.StringArray{pulumi.Sprintf("%s:80", h.Address), pulumi.Sprintf("%s:443", h.Address)}
	}))
	// Output: [10.0.0.5:80 10.0.0.5:443 10.0.0.6:80 10.0.0.6:443]
}
