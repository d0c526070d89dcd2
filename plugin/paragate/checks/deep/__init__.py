"""The checks that need large models: scores for submitted sets, and the slower hints."""
