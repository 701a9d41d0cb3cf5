package provider

import (
	"encoding/base64"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// functions is all that the provider serves. Each row's schema comes from its Go types.
var functions = []function{
	builder("al2023", build.AL2023, "Builds user data for an EKS node on Amazon Linux 2023: a MIME document with a NodeConfig and the given parts."),
	builder("al2", build.AL2, "Builds user data for an EKS node on Amazon Linux 2: a MIME document with the given parts and, given a cluster, a call of bootstrap.sh."),
	builder("bottlerocket", build.Bottlerocket, "Builds user data for Bottlerocket, on EKS or ECS: one TOML document."),
	builder("windows", build.Windows, "Builds user data for Windows: one PowerShell block with the script and, given a cluster, a call of Start-EKSBootstrap.ps1."),
	builder("ecs", build.ECS, "Builds user data for an ECS container instance on Amazon Linux: a MIME document with the given parts and the agent's configuration."),
	builder("mime", build.MIME, "Builds user data for any image with cloud-init: a MIME document of the parts."),
	builder("fromTemplate", build.FromTemplate, "Builds user data from a file with slots. Each value is quoted as its place in the YAML, TOML or script needs."),
	mergeFunction,
}

// function is a row of the table.
type function struct {
	token, description string
	// args and result are structs. A field with a doc tag is a property, and an embedded struct adds its own.
	args, result reflect.Type
	invoke       func(c *call, args property.Map) (result reflect.Value)
}

// call is one invocation. Its results are unknown or secret if any argument is.
type call struct {
	unknown, secret  bool
	faults, warnings []build.Fault
}

// newFunction makes a row. run gets arguments of the right types, and reports to the call. Result's fields are strings.
func newFunction[Args, Result any](token, description string, run func(*call, Args) Result) function {
	return function{
		token: token, description: description, args: reflect.TypeFor[Args](), result: reflect.TypeFor[Result](),
		invoke: func(c *call, given property.Map) reflect.Value {
			var args Args
			if c.decode(reflect.ValueOf(&args).Elem(), property.New(given), "", false); len(c.faults) > 0 {
				return reflect.Value{}
			}
			return reflect.ValueOf(run(c, args))
		},
	}
}

type builderArgs[Args any] struct {
	Own Args `embed:"true"`
	build.Options
}

type userData struct {
	Base64 string `required:"true" doc:"The user data for a launch template's userData or an instance's userDataBase64."`
	Text   string `required:"true" doc:"The same, neither encoded nor compressed, as an EC2NodeClass's userData takes it."`
}

func builder[Args any](name string, write func(Args, build.Options) build.Result, description string) function {
	return newFunction(Name+":userdata:"+name, description, func(c *call, args builderArgs[Args]) userData {
		args.Unknown, args.Secret = c.unknown, c.secret
		result := write(args.Own, args.Options)
		c.faults, c.warnings = result.Faults, result.Warnings
		return userData{Base64: base64.StdEncoding.EncodeToString(result.Data), Text: result.Text}
	})
}
