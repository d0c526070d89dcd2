"""Fits the heads of the corpus analysis, and measures them on public data."""
