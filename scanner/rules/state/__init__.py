"""Rules about what a call leaves in storage."""
