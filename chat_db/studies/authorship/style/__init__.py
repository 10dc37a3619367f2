"""Whether two texts have one author, from their counts alone."""
