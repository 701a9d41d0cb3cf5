// Package outputs makes text and lists from Pulumi Outputs, where pulumi.Sprintf, pulumi.JSONMarshal and pulumix stop.
//
// Every result depends on all the Outputs that went into it, is unknown if one of them is, and is secret if one of
// them is. That holds in a preview too, and for items that a filter drops. An error rejects the result, and so fails
// the resource or export that uses it.
package outputs
