"""Whether a text asks for what its prompt's intent does, for projects that accept by intent."""
