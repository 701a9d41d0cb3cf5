// Package eks holds what AWS's API models say of a managed node group's inputs.
package eks

import (
	"slices"
	"strconv"
	"strings"
)

//go:generate go run ../../dev/gen/eks -out tables.go

// Length bounds a string, in characters.
type Length struct{ Min, Max int }

// Architecture is a kind of processor, as AMI types spell it.
type Architecture string

// The architectures.
const (
	X86 Architecture = "x86_64"
	ARM Architecture = "ARM_64"
)

// ArchitectureOfAMIType returns "" for CUSTOM and for a type that names none.
func ArchitectureOfAMIType(amiType string) Architecture {
	for _, architecture := range []Architecture{X86, ARM} {
		if strings.Contains(amiType, "_"+string(architecture)) {
			return architecture
		}
	}
	return ""
}

// ArchitectureOf returns "" for an instance type that the model lacks, and for a Mac, which EKS does not run. The model
// states no architecture, so it is read from the name: a g after the generation is Graviton.
func ArchitectureOf(instanceType string) Architecture {
	family, size, _ := strings.Cut(instanceType, ".")
	if !slices.Contains(strings.Fields(sizes[family]), size) || strings.HasPrefix(family, "mac") {
		return ""
	}
	options := strings.TrimLeft(strings.TrimLeft(family, "abcdefghijklmnopqrstuvwxyz"), "0123456789")
	// a1 is older than that rule, and gb is NVIDIA's Grace Blackwell.
	if strings.HasPrefix(options, "g") || family == "a1" || strings.Contains(options, "-gb") {
		return ARM
	}
	return X86
}

// Minor returns the 33 of a Kubernetes version such as 1.33.
func Minor(version string) (minor int, known bool) {
	text, isFirst := strings.CutPrefix(version, "1.")
	minor, err := strconv.Atoi(text)
	return minor, isFirst && err == nil
}
