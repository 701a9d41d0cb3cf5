name: stringified-output
runtime: go
description: Broken on purpose, with Outputs formatted into user data by fmt.Sprintf
