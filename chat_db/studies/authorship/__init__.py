"""The evidence of authorship that studies share: the shipped models, and texts as those see them."""
