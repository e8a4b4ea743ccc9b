"""Reading traces: what to fold, their text and JSON, and what they say of one key or error."""
