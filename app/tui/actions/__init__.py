"""What the keys do. Each module has a class of `action_` methods, which `MemoryApp` inherits."""
