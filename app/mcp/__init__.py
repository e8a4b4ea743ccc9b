"""The MCP server: the store, as tools for coding agents."""

NAME = "stellar-memory"
