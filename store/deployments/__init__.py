"""Deployments as they are stored. docs/deployments.md describes the files."""
