"""Fits and measures the head for Japanese."""
