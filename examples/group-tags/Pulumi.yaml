name: group-tags
runtime: go
description: A naive tagger breaks an autoscaling Group, and RegisterAutoTags does not
