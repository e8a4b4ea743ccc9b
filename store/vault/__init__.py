"""The tracked vault: its settings, index.json, and the format of a note."""
