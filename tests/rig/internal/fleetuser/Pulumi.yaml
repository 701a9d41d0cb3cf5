name: fleet-user
runtime: go
config:
  size:
    type: integer
    default: 1
