"""Keeps student code away from the solutions, the network and other programs."""
