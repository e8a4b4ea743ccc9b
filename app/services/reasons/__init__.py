"""Gathers what people wrote of the code, when a reason is first asked for. No scan does this."""
