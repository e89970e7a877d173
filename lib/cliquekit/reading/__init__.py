"""Files to graphs, event logs, groups and collections. docs/input.md lists the formats."""
