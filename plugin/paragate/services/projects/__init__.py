"""Projects with their options, prompts, keys and running counts."""
