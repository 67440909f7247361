"""Evaluations frozen under an identifier that is derived from their content."""
