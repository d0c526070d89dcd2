"""Learning a project's intents, and keeping its stored texts judged by what is known now."""
