name: ecs-capacity
runtime: go
description: ECS container instances behind a capacity provider
