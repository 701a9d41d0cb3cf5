// Package nodeadm reads NodeConfig parts as AL2023's nodeadm does: decode each, merge them, then validate.
package nodeadm

import (
	"maps"
	"slices"

	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
)

// field is a place in a NodeConfig. The zero field takes anything.
type field struct {
	is yamltree.Type
	// fields are a struct's, and each is what every entry of a map or item of a list must be.
	fields map[string]field
	each   *field
}

func object(fields map[string]field) field { return field{is: yamltree.Map, fields: fields} }

func mapOf(each field) field { return field{is: yamltree.Map, each: &each} }

var (
	text    = field{is: yamltree.String}
	boolean = field{is: yamltree.Boolean}
	texts   = field{is: yamltree.List, each: &text}
	freeMap = field{is: yamltree.Map}
)

// schema is node.eks.aws/v1alpha1. It gains fields every few months.
var schema = object(map[string]field{
	"apiVersion": {}, "kind": {}, "metadata": freeMap,
	"spec": object(map[string]field{
		"cluster": object(map[string]field{
			"name": text, "apiServerEndpoint": text, "certificateAuthority": text, "cidr": text, "id": text, "enableOutpost": boolean,
		}),
		"containerd": object(map[string]field{"config": text, "baseRuntimeSpec": freeMap}),
		"kubelet":    object(map[string]field{"config": freeMap, "flags": texts, "maxPodsExpression": text}),
		"instance": object(map[string]field{
			"localStorage": object(map[string]field{"strategy": text, "mountPath": text, "disabledMounts": texts}),
			"environment":  mapOf(mapOf(text)),
			"network":      object(map[string]field{"nameservers": texts, "domains": texts}),
		}),
		"featureGates": mapOf(boolean),
	}),
})

// homes returns the paths at which the schema has a field of a name.
func (f field) homes(name, path string) []string {
	var found []string
	for _, key := range slices.Sorted(maps.Keys(f.fields)) {
		if key == name {
			found = append(found, join(path, key))
		}
		found = append(found, f.fields[key].homes(name, join(path, key))...)
	}
	return found
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// otherNames are what other tools call a field.
var otherNames = map[string]string{
	"spec.cluster.endpoint":                 "spec.cluster.apiServerEndpoint",
	"spec.cluster.apiServer":                "spec.cluster.apiServerEndpoint",
	"spec.cluster.certificateAuthorityData": "spec.cluster.certificateAuthority",
	"spec.cluster.clusterName":              "spec.cluster.name",
	"spec.cluster.serviceCidr":              "spec.cluster.cidr",
	"spec.cluster.serviceIpv4Cidr":          "spec.cluster.cidr",
	"spec.kubelet.extraArgs":                "spec.kubelet.flags",
}

// hybridFields belong to the nodeadm of EKS Hybrid Nodes, which shares the type.
var hybridFields = []string{"spec.hybrid", "spec.cluster.region"}
