"""What a web process does with drafts."""
