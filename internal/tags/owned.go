package tags

import "strings"

// owned lists the keys that a service or a controller writes or looks for. A * stands for any text.
var owned = []struct{ owner, patterns string }{
	{"AWS", "aws:* rds:* elasticbeanstalk:* AmazonECSManaged AmazonECSCreated AWSBatchServiceTag"},
	{"Karpenter", "karpenter.sh/* karpenter.k8s.aws/*"},
	{"EKS", "eks:* eks.amazonaws.com/* *.eks.amazonaws.com/* *.k8s.aws/* *.csi.aws.com/* *.k8s.amazonaws.com/*"},
	{"Kubernetes", "kubernetes.io/* k8s.io/* KubernetesCluster"},
}

// Owner names the system that a key belongs to, or returns "" for a key of the user's.
func Owner(key string) string {
	for _, row := range owned {
		if matchesAny(row.patterns, key) {
			return row.owner
		}
	}
	return ""
}

// matchesAny reports whether a key matches one of some patterns, which spaces part. A * may start or end a pattern.
func matchesAny(patterns, key string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		text, openEnd := strings.CutSuffix(pattern, "*")
		text, openStart := strings.CutPrefix(text, "*")
		if key == text || openStart && strings.Contains(key, text) || openEnd && strings.HasPrefix(key, text) {
			return true
		}
	}
	return false
}
