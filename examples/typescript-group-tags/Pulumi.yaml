name: typescript-group-tags
runtime: nodejs
description: An autoscaling Group that a naive tagger breaks, and the line that mends it
