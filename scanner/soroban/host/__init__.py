"""What the calls of soroban-sdk mean."""
