"""Parallels between works, sorted into direct ones, quotations of a common source, and stock formulas."""
