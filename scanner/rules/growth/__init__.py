"""Rules about storage that strangers can fill."""
