"""Corpus analysis for Hebrew-Aramaic rabbinic texts."""
