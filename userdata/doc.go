// Package userdata builds EC2 user data from Pulumi Inputs: for EKS nodes on [AL2023], [AL2], [Bottlerocket] and
// [Windows], for [ECS], for any image with cloud-init ([MIME]), and from a file with slots ([FromTemplate]). A [Builder]
// does the same for Karpenter, with gzip, or with rules waived.
//
// Each builder returns base64 for a launch template's UserData or an instance's UserDataBase64. The result is unknown
// or secret if an input is, and depends on them all. Values are serialised and quoted, never pasted; one that the node
// could not read is an error. The result is put through Plumbline's user-data policies, so a fault fails the resource
// before it is created, and names the call and the argument. The same arguments always give the same bytes.
package userdata
