"""Notes on what the scan could not see."""
