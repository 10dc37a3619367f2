"""Keeps saved studies in step with a growing corpus, and tells of their state."""
