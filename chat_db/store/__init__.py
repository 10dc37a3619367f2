"""The warehouse file: its schema, its locks and its all-or-nothing writes."""
