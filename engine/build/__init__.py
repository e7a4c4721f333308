"""Chains the stages into a study."""
