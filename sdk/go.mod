// This folder has no Go. The file keeps it, and Go files that npm installs here, out of the root module.
module github.com/plumbline-iac/plumbline/sdk

go 1.26.6
