"""Learners. They know arrays and nothing of the warehouse."""
