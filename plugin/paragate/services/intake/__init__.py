"""How work comes in: sessions, dealing, submitting, identity and import."""
