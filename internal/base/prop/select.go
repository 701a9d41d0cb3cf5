package prop

import "strings"

// Select returns the nodes at a path of property names joined by dots, where [] after a name stands for each item of
// a list. A list that is unknown stands for its items. The empty path selects the node itself.
func (n Node) Select(path string) []Node {
	nodes := []Node{n}
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		name, isList := strings.CutSuffix(step, "[]")
		var next []Node
		for _, node := range nodes {
			if node = node.Get(name); !isList || node.Unknown() {
				next = append(next, node)
				continue
			}
			for _, item := range node.Items() {
				next = append(next, item)
			}
		}
		nodes = next
	}
	return nodes
}
