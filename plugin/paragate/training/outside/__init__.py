"""Training examples from other domains, so that the model does not fit only forty prompts."""
