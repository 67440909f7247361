"""Slices, intervals, tests, findings and agreement, as functions of plain arrays and tables."""
