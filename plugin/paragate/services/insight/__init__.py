"""What a requester reads: lists, counts and estimates. Nothing here decides anything."""
