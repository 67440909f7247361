"""Human results."""
