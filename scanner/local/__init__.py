"""What only this machine can see: the output of the project's procedural macros, and downloaded dependencies."""
