"""Results on their way out: charts, exports and reports."""
