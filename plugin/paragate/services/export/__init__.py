"""A project's paraphrases on their way out."""
