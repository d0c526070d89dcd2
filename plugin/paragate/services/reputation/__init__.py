"""What stored evidence says of a worker, and of a prompt."""
