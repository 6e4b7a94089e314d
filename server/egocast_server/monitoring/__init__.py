"""Metrics, status reports and log formatting."""
