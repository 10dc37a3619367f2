"""What all studies share: their options, their way to the corpus, their results and their exhibits."""
