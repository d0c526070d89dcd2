"""Taking stored work to the models, and storing what they find."""
