"""The half of lineage that reads git."""
