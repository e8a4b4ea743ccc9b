"""Joins builds, deployments and baselines to the graph."""
