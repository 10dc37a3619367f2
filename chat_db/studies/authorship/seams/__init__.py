"""Finds where the hand changes in a text, on the verifier's evidence."""
