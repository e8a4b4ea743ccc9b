"""`doctor`: looks over the store and the wiring of agents."""
