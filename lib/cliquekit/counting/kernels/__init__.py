"""The compiled search behind every count. docs/counting.md says which module takes which step."""
