"""Checks that are cheap enough to run on every draft. Nothing here imports torch."""
