"""Commands for tags, ratings and campaigns."""
