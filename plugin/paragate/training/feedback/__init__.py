"""Learning from reviewers: a small correction on top of the shipped model."""
