"""What rules ask of an entry point. Each answer comes from its steps, never from syntax."""
