"""The checks for Japanese. They need the `ja` extra."""
