"""The evidence that two texts have one author, and its calibration."""
