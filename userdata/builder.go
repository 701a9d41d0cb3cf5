package userdata

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// Builder holds the options that every kind of user data takes. Its methods are the package's functions, which use the
// zero Builder.
type Builder struct {
	// Karpenter writes for the spec.userData of an EC2NodeClass: plain text, not base64, in the form that Karpenter
	// merges with its own bootstrap. Give a Cluster only for the Custom family, where Karpenter adds nothing.
	Karpenter bool
	// Gzip compresses the result. It is refused where the reader would not undo it: on Windows, and where EKS or
	// Karpenter merges.
	Gzip bool
	// Waive names what to pass over: a policy, such as "user-data-secrets", or one rule of it, as an error or a warning
	// names it.
	Waive []string
	// Log takes the warnings: give it ctx.Log. If it is nil they go to standard error, which the Pulumi CLI shows.
	Log pulumi.Log
}

// run resolves args into the plain type of the same shape, and writes the user data.
func run[Plain any](b Builder, name string, args any, write func(Plain, build.Options) build.Result) pulumi.StringOutput {
	name = callSite() + "userdata." + name
	options := build.Options{Karpenter: b.Karpenter, Gzip: b.Gzip, Waive: slices.Clone(b.Waive)}
	spell := func(argument string) string {
		field := strings.FieldsFunc(argument, func(r rune) bool { return r == '.' || r == '[' })[0]
		if _, isOption := reflect.TypeFor[Builder]().FieldByName(field); isOption {
			return "Builder." + argument
		}
		// A function's own parameters are passed in a struct without a name.
		if reflect.TypeOf(args).Name() == "" {
			return strings.ToLower(field) + argument[len(field):]
		}
		return "args." + argument
	}
	return resolve.Text(name, args, func(scope *resolve.Scope, value resolve.Value) (string, error) {
		var plain Plain
		result := build.Result{Faults: bind(reflect.ValueOf(&plain).Elem(), value, "")}
		if len(result.Faults) == 0 {
			options.Unknown, options.Secret = scope.Unknown, scope.Secret
			result = write(plain, options)
		}
		var errs []error
		for _, warning := range result.Warnings {
			errs = append(errs, b.warn(name+": "+warning.Words(spell)))
		}
		for _, fault := range result.Faults {
			errs = append(errs, errors.New(fault.Words(spell)))
		}
		if b.Karpenter {
			return result.Text, errors.Join(errs...)
		}
		return base64.StdEncoding.EncodeToString(result.Data), errors.Join(errs...)
	})
}

func (b Builder) warn(message string) error {
	if b.Log != nil {
		return b.Log.Warn(message, nil)
	}
	// A program whose standard error is closed still builds.
	_, _ = fmt.Fprintln(os.Stderr, "warning:", message)
	return nil
}

// callSite returns the first caller outside this package, as the start of a message. The SDK reports an Output's error
// with no resource and no stack.
func callSite() string {
	callers := make([]uintptr, 8)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for {
		frame, more := frames.Next()
		if !strings.HasPrefix(frame.Function, reflect.TypeFor[Builder]().PkgPath()+".") || !more {
			return fmt.Sprintf("%s/%s:%d: ", filepath.Base(filepath.Dir(frame.File)), filepath.Base(frame.File), frame.Line)
		}
	}
}
