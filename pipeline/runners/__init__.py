"""Beam's options, and what each runner needs."""
