"""Taxonomies, samples and assignments for people's judgements."""
