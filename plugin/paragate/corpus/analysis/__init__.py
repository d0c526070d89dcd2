"""Answers "is this corpus any good?": rated dimensions, word overlap and task types."""
