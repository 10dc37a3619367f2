"""A generated corpus with planted truths, and a run of every kind of study on it."""
