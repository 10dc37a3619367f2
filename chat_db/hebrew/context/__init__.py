"""Reading an ambiguous abbreviation from its neighbours."""
