"""Arranges a meeting by subject: its agenda, its topics, their notes and the overview."""
