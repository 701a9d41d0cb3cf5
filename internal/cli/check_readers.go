package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/plumbline-iac/plumbline/internal/boot"
)

// family is the value of check's --family.
type family string

type namedReader struct {
	name   family
	reader boot.Reader
}

// readers are what --family takes. Those that name no merger are EKS's nodes, for which --merged decides.
var readers = []namedReader{
	{"al2023", boot.Reader{Family: boot.AL2023}},
	{"al2", boot.Reader{Family: boot.AL2}},
	{"bottlerocket", boot.Reader{Family: boot.Bottlerocket}},
	{"windows", boot.Reader{Family: boot.Windows}},
	{"karpenter-al2023", boot.Reader{Family: boot.AL2023, Merger: boot.Karpenter}},
	{"karpenter-al2", boot.Reader{Family: boot.AL2, Merger: boot.Karpenter}},
	{"karpenter-bottlerocket", boot.Reader{Family: boot.Bottlerocket, Merger: boot.Karpenter}},
	{"karpenter-windows", boot.Reader{Family: boot.Windows, Merger: boot.Karpenter}},
	{"ecs", boot.Reader{Merger: boot.Nobody, ECS: true}},
	{"ecs-bottlerocket", boot.Reader{Family: boot.Bottlerocket, Merger: boot.Nobody, ECS: true}},
	{"ecs-windows", boot.Reader{Family: boot.Windows, Merger: boot.Nobody, ECS: true}},
	{"batch", boot.Reader{Merger: boot.Batch}},
	{"lightsail", boot.Reader{Merger: boot.Lightsail}},
}

func familyNames() []family {
	names := make([]family, len(readers))
	for i, named := range readers {
		names[i] = named.name
	}
	return names
}

func readerOf(name family, merged bool) (boot.Reader, error) {
	var reader boot.Reader
	if at := slices.IndexFunc(readers, func(named namedReader) bool { return named.name == name }); at >= 0 {
		reader = readers[at].reader
	}
	switch {
	case merged && reader.Merger != boot.UnknownMerger:
		return reader, errors.New("--merged is for EKS's managed node groups, and --family " + string(name) + " already says who merges")
	case merged:
		reader.Merger, reader.Family = boot.EKS, cmp.Or(reader.Family, boot.AmazonLinux)
	case name != "":
		reader.Merger = cmp.Or(reader.Merger, boot.Nobody)
	}
	return reader, nil
}
