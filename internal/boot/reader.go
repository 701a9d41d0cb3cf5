package boot

// Merger is the service that adds its own bootstrap to user data. Its value is its name in messages.
type Merger string

// The mergers.
const (
	UnknownMerger Merger = ""
	// Nobody is where the instance gets the user data as it was written.
	Nobody Merger = "nobody"
	// EKS merges for a managed node group whose template names no image.
	EKS       Merger = "EKS"
	Batch     Merger = "Batch"
	Karpenter Merger = "Karpenter"
	// Lightsail appends the user data to a script of its own.
	Lightsail Merger = "Lightsail"
)

// Reader is what will read user data. With the zero Reader nothing is known.
type Reader struct {
	Family Family
	Merger Merger
	// ECS is set where the instance is known to be an ECS container instance.
	ECS bool
}

// Merged reports whether some service is known to add its own bootstrap.
func (r Reader) Merged() bool { return r.Merger != UnknownMerger && r.Merger != Nobody }

// Alone reports whether the user data is known to be all that the instance gets.
func (r Reader) Alone() bool { return r.Merger == Nobody }
