package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type flagSpec struct {
	syntax string
	// removed is the first minor release without the flag, or 0.
	removed int
}

// syntaxes maps the method or the value that declares a flag to the name of its syntax in package kubelet.
var syntaxes = map[string]string{
	"StringVar": "anyText", "BoolVar": "onOff", "Int32Var": "integer32", "Int64Var": "integer64", "DurationVar": "duration",
	"StringSliceVar": "commaList", "IPVar": "address", "RegisterWithTaintsVar": "taintList", "ReservedMemoryVar": "reservations",
	"bindableNodeLabels": "labelList", "NewMapStringString": "pairs", "NewMapStringStringNoSplit": "onePair", "NewMapStringBool": "gates",
	"NewLangleSeparatedMapStringString": "thresholds", "NewColonSeparatedMultimapStringString": "headers",
	"VerbosityLevelPflag": "verbosity", "VModuleConfigurationPflag": "moduleLevels", "InfoBufferSize": "quantity",
	// Flags of releases before 1.27.
	"DynamicConfigDir": "anyText", "NewStringFlag": "anyText",
}

// borrowed are the flags that the kubelet takes over from other modules by name alone. Those not listed take any text.
var borrowed = map[string]string{
	"housekeeping-interval": "duration", "global-housekeeping-interval": "duration", "storage-driver-buffer-duration": "duration",
	"enable-load-reader": "onOff", "log-cadvisor-usage": "onOff", "storage-driver-secure": "onOff", "docker-only": "onOff", "docker-tls": "onOff",
	"application-metrics-count-limit": "integer64",
}

// constants are the names of flags that are not declared with a literal.
var constants = map[string]string{"LogFlushFreqFlagName": "log-flush-frequency", "cadvisorflags.HousekeepingInterval": "housekeeping-interval"}

func readFlags() (map[string]flagSpec, error) {
	logging, err := parse("k8s.io/component-base", libraries, "logs/api/v1")
	if err != nil {
		return nil, err
	}
	flags := map[string]flagSpec{}
	for _, release := range releases {
		options, err := parse("k8s.io/kubernetes", "v"+release, "cmd/kubelet/app/options", "pkg/kubelet/config", "pkg/kubelet/kubeletconfig")
		if err != nil {
			return nil, err
		}
		declared, err := declaredFlags(slices.Concat(options, logging))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", release, err)
		}
		minor, err := strconv.Atoi(strings.Split(release, ".")[1])
		if err != nil {
			return nil, err
		}
		for name, spec := range flags {
			flags[name] = flagSpec{syntax: spec.syntax, removed: cmp.Or(spec.removed, minor)}
		}
		for name, syntax := range declared {
			flags[name] = flagSpec{syntax: syntax}
		}
	}
	return flags, nil
}

var identifier = regexp.MustCompile(`\w+`)

func declaredFlags(files []*ast.File) (map[string]string, error) {
	declared := map[string]string{}
	var errs []error
	nameOf := func(expr ast.Expr) string {
		return strings.ReplaceAll(cmp.Or(literal(expr), constants[types.ExprString(expr)]), "_", "-")
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall || len(call.Args) < 3 {
				continue
			}
			switch function := types.ExprString(call.Fun); {
			case slices.Contains([]string{"register", "registerDeprecated", "pflagRegister"}, function) && nameOf(call.Args[2]) != "":
				declared[nameOf(call.Args[2])] = cmp.Or(borrowed[nameOf(call.Args[2])], "anyText")
			case strings.HasPrefix(function, "fs.") && strings.Count(function, ".") == 1:
				name, syntax := nameOf(call.Args[1]), ""
				for _, word := range identifier.FindAllString(function+" "+types.ExprString(call.Args[0]), -1) {
					syntax = cmp.Or(syntax, syntaxes[word])
				}
				if name == "" || syntax == "" {
					errs = append(errs, fmt.Errorf("cannot read %s(%s, %s)", function, types.ExprString(call.Args[0]), types.ExprString(call.Args[1])))
				}
				declared[name] = syntax
			}
		}
	}
	return declared, errors.Join(errs...)
}
