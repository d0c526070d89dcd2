"""From assessed work to a decision, and from there to whoever pays."""
