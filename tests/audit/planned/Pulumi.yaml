name: planned
runtime: go
