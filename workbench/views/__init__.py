"""Charts and HTML, shared by the dashboard, notebooks and the report."""
