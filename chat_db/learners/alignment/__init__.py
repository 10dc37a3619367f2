"""The one aligner: it finds where texts run parallel, and sets copies of one text word against word."""
