"""Commands for quality estimation, snapshots and archives."""
