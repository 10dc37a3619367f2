"""Hebrew and Aramaic: forms, words, affixes and stems."""
